lib_LTLIBRARIES = libkernels.la
libkernels_la_SOURCES = ../demo/signal.c ../demo/picture.c ../demo/words.c

bin_PROGRAMS = app
app_SOURCES = ../demo/main.c
app_LDADD = libkernels.la

# A new plan, model or setting rebuilds the objects.
$(libkernels_la_OBJECTS) $(app_OBJECTS): mlcc.stamp
mlcc.stamp: FORCE
	@$(MLCC) stamp --sources $(top_srcdir) $@ && { test -f $@ || touch $@; }
FORCE:
CLEANFILES = mlcc.stamp
