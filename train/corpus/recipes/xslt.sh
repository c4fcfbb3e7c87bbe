# shellcheck shell=sh disable=SC2034,SC2154
# XML sorted and rewritten by a style sheet: XPath results, and a second tree.
package=libxslt
executable=xsltproc/xsltproc
shares=libxml2
configure() {
    mkdir xml
    tar -xf "$(upstream_tarball libxml2)" -C xml --strip-components=1 --no-same-owner
    (cd xml && ./configure --disable-shared --with-minimum --with-tree --with-output --with-xpath --with-html \
        --with-valid --with-xinclude --with-push --with-sax1)
    ./configure --disable-shared --without-python --without-crypto --without-plugins --with-libxml-src="$PWD/xml"
}
build() { make -C xml libxml2.la && make -C libxslt && make -C libexslt && make -C xsltproc; }
input() {
    generate xml 20000 >records
    cat >sheet <<'END'
<s:stylesheet version="1.0" xmlns:s="http://www.w3.org/1999/XSL/Transform">
<s:template match="all"><list><s:for-each select="item"><s:sort select="name"/>
<row n="{@id}" words="{concat(name, '-', tags/@count)}"><s:copy-of select="note"/>
<s:value-of select="translate(tags, 'aeiou', 'AEIOU')"/></row></s:for-each></list></s:template>
</s:stylesheet>
END
}
workload() { exec "$1" --nonet sheet records; }
