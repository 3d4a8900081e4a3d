project('layer', 'c')
executable('layer', 'layer.c')
