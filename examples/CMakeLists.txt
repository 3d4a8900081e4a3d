cmake_minimum_required(VERSION 3.21)
project(Layer C)
add_executable(layer layer.c)
