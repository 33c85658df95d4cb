project('kernels', 'c', 'cpp')

libraries = [static_library('static', 'static.c'), shared_library('shared', 'shared.cpp')]
executable('main', 'main.c', link_with: libraries, dependencies: dependency('openmp', language: 'c'),
           c_pch: 'pch/main.h')
