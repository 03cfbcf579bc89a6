//! A file's bytes as text, and back in the same encoding.

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

#[derive(Clone, Copy, Default)]
pub(crate) struct Form {
    /// The encoding that its byte order mark names. Without one it is UTF-8.
    marked: Option<&'static Encoding>,
    /// Encoding the text would not give the file back.
    pub is_damaged: bool,
}

pub(crate) fn decode(bytes: &[u8]) -> (String, Form) {
    let (text, _, has_errors) = UTF_8.decode(bytes);
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    (text.replace('\0', ""), Form { marked, is_damaged: has_errors || text.contains('\0') })
}

impl Form {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let Some(encoding) = self.marked else { return text.into() };
        let marked = format!("\u{feff}{text}");
        let order = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        if encoding == UTF_8 { marked.into() } else { marked.encode_utf16().flat_map(order).collect() }
    }
}
