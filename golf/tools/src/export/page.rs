//! A page that gives an entry what JS1k's shim does.

/// Neither the title nor the entry can end its element.
pub fn page(title: &str, entry: &str) -> String {
    let title = title.replace('&', "&amp;").replace('<', "&lt;");
    let unit = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ b' '..=b'~') if !b"\"\\<".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    let entry: String = entry.encode_utf16().map(unit).collect();
    format!(
        "<!doctype html>
<meta charset=\"utf-8\">
<title>{title}</title>
<style>body {{ margin: 0; overflow: hidden }} canvas {{ display: block }}</style>
<canvas></canvas>
<script>
d = document;
b = d.body;
a = d.querySelector(\"canvas\");
a.width = innerWidth;
a.height = innerHeight;
c = a.getContext(\"2d\");
(0, eval)(\"{entry}\");
</script>
"
    )
}
