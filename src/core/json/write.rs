//! Writes JSON text from the JSON text of its parts.

use super::push_quoted;

/// An object with these members, in this order.
pub fn object(members: &[(&str, &str)]) -> String {
    let room = members.iter().map(|(key, value)| key.len() + value.len() + 4).sum::<usize>() + 2;
    written(String::with_capacity(room), &mut members.iter().copied())
}

/// The same, from any source of members.
pub fn object_of<T: AsRef<str>>(members: &mut dyn Iterator<Item = (&str, T)>) -> String {
    written(String::new(), members)
}

fn written<T: AsRef<str>>(mut out: String, members: &mut dyn Iterator<Item = (&str, T)>) -> String {
    out.push('{');
    for (key, value) in members {
        begin_member(&mut out, key);
        out.push_str(value.as_ref());
    }
    out + "}"
}

/// A list of these items.
pub fn list(items: &[String]) -> String {
    format!("[{}]", items.join(","))
}

/// Makes way for the next entry of the list or object that `out` ends within.
pub fn begin_item(out: &mut String) {
    if !matches!(out.as_bytes(), [.., b'{' | b'[']) {
        out.push(',');
    }
}

/// The same, and then writes the key.
pub fn begin_member(out: &mut String, key: &str) {
    begin_item(out);
    push_quoted(out, key);
    out.push(':');
}
