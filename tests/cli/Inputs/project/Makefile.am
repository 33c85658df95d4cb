bin_PROGRAMS = main
main_SOURCES = main.c common.h
main_LDADD = libstatic.la libshared.la

noinst_LTLIBRARIES = libstatic.la
libstatic_la_SOURCES = static.c

lib_LTLIBRARIES = libshared.la
libshared_la_SOURCES = shared.cpp
libshared_la_LDFLAGS = -no-undefined
