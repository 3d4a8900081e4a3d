CFLAGS ?= -O3
layer: layer.o
