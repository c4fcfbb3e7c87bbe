# shellcheck shell=sh disable=SC2034,SC2154
# XML parsed and printed again, in C++: virtual calls and small inline functions.
package=tinyxml2
executable=reprint
configure() {
    cat >driver.cpp <<'END'
#include "tinyxml2.h"
int main(int, char **words)
{
    for (int round = 0; round < 60; round++) {
        tinyxml2::XMLDocument document;
        tinyxml2::XMLPrinter printer;
        if (document.LoadFile(words[1]) != tinyxml2::XML_SUCCESS)
            return 1;
        document.Print(&printer);
        if (round == 0)
            fputs(printer.CStr(), stdout);
    }
}
END
}
build() { CPPFLAGS=-DNDEBUG LINKER=$CXX link driver.cpp tinyxml2.cpp; }
input() { generate xml 2000 >records; }
workload() { exec "$1" records; }
