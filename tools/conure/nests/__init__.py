"""A seeded generator of loop nests that are free of undefined behaviour.

A family describes a computation to a Builder, which varies it at random. The
shapes of the arrays then follow from the subscripts, each array gets a layout,
and the trials get only sizes on which the kernel is well defined.
"""
