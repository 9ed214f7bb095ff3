//! The charset that a page declares.

use super::super::declared_charset;

#[test]
fn the_first_known_declaration_counts() {
    let late = format!("<!--{}--><meta charset=gbk>", " ".repeat(9000));
    let straddling = format!("{}<meta charset=iso-8859-15>", " ".repeat(4096 - 24));
    for (html, expected) in [
        ("<META CharSet='Shift_JIS'><meta charset=gbk>", Some("Shift_JIS")),
        (
            "<meta content='text/html; Charset = \"koi8-r\"' http-equiv=Content-Type>",
            Some("KOI8-R"),
        ),
        ("<meta charset=nonsense><meta charset=latin1>", Some("windows-1252")),
        ("<meta charset=utf-16>", Some("UTF-8")),
        ("<meta charset=x-user-defined>", Some("windows-1252")),
        (&late, Some("GBK")),
        (&straddling, Some("ISO-8859-15")),
        ("<meta name=description content='charset=gbk'>", None),
        ("<!-- <meta charset=gbk> --><script charset=gbk>'<meta charset=gbk>'</script>", None),
    ] {
        let name = declared_charset(html.as_bytes()).map(|charset| charset.name());
        assert_eq!(name, expected, "{html}");
    }
}
