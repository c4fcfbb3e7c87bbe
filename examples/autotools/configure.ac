AC_INIT([demo], [1.0])
AM_INIT_AUTOMAKE([foreign subdir-objects])
AC_PROG_CC
LT_INIT
AC_CHECK_PROG([MLCC], [mlcc], [mlcc], [:])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
