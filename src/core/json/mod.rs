//! Read-only JSON that stays in the text it came in. Rules read it through [`Node`](super::Node), which adds paths.

mod parse;
mod plain;
mod skip;
mod text;
mod token;
pub mod write;

pub use parse::SyntaxError;
pub use text::{push_printable, push_quoted, quoted};
use token::Token;

use super::texts::same_short;
use super::{Quantity, Scratch};

/// Checked JSON text with its tokens. Threads can share one.
#[derive(Debug)]
pub struct Document<T> {
    text: T,
    tokens: Vec<Token>,
}

impl<T: AsRef<str>> Document<T> {
    pub fn parse(text: T) -> Result<Self, SyntaxError> {
        Ok(Self { tokens: parse::tokenize(text.as_ref())?, text })
    }

    pub fn root<'a>(&'a self, scratch: &'a Scratch) -> Json<'a> {
        Json::first_of(self.text.as_ref(), &self.tokens, scratch)
    }
}

/// An API server takes 3 MiB an object and an UPDATE has two. The rest is for the settings.
const MAX_PAYLOAD_MIB: usize = 16;

/// Reads what a module is sent.
pub fn read_payload(payload: &[u8]) -> Result<Document<&str>, String> {
    if payload.len() > MAX_PAYLOAD_MIB << 20 {
        return Err(format!("the request is larger than the limit of {MAX_PAYLOAD_MIB} MiB"));
    }
    let text = simdutf8::basic::from_utf8(payload).map_err(|_| "the request is not valid JSON: it is not UTF-8")?;
    Document::parse(text).map_err(|error| format!("the request is {error}"))
}

struct Tape<'a> {
    text: &'a str,
    tokens: &'a [Token],
    scratch: &'a Scratch,
}

/// The JSON type of a value. `null` counts as absent everywhere, as it does in Kubernetes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Absent,
    Boolean,
    Number,
    String,
    List,
    Object,
}

/// A value in a document, or the absence of one. Reading it as another type gives nothing.
#[derive(Clone, Copy)]
pub struct Json<'a> {
    tape: &'a Tape<'a>,
    position: u32,
}

impl<'a> Json<'a> {
    /// Parses a copy of `text` that lasts as long as `scratch`.
    pub fn parse(text: &str, scratch: &'a Scratch) -> Result<Self, SyntaxError> {
        let tokens = scratch.arena.alloc_slice_copy(&parse::tokenize(text)?);
        Ok(Self::first_of(scratch.arena.alloc_str(text), tokens, scratch))
    }

    fn first_of(text: &'a str, tokens: &'a [Token], scratch: &'a Scratch) -> Self {
        Self { tape: scratch.arena.alloc(Tape { text, tokens, scratch }), position: 0 }
    }

    pub fn scratch(self) -> &'a Scratch {
        self.tape.scratch
    }

    /// Whether the two are one value of one document.
    pub fn is(self, other: Self) -> bool {
        std::ptr::eq(self.tape, other.tape) && self.position == other.position
    }

    /// The value's place in document order, or `None` where not even a `null` is written.
    pub fn position(self) -> Option<u32> {
        self.token().map(|_| self.position)
    }

    /// The position just past this value and all that it holds.
    pub fn end_position(self) -> u32 {
        self.token().map_or(0, |token| self.position + token.size())
    }

    /// The value at a position of the same document.
    #[inline(always)]
    pub fn at_position(self, position: u32) -> Self {
        Self { position, ..self }
    }

    #[inline(always)]
    pub fn absent(self) -> Self {
        self.at_position(u32::MAX)
    }

    #[inline(always)]
    fn token(self) -> Option<&'a Token> {
        self.tape.tokens.get(self.position as usize)
    }

    #[inline(always)]
    pub fn json_type(self) -> Type {
        self.token().map_or(Type::Absent, Token::json_type)
    }

    #[inline(always)]
    pub fn exists(self) -> bool {
        self.token().is_some_and(|token| !token.is(Type::Absent))
    }

    /// The value exactly as it was written.
    pub fn raw(self) -> &'a str {
        self.token().and_then(|token| self.tape.text.get(token.start()..token.end())).unwrap_or("null")
    }

    /// The key of a member of an object exactly as it was written, quotes included.
    pub fn raw_key(self) -> &'a str {
        let key = |token: &Token| {
            let before = self.tape.text.get(..token.start())?.trim_ascii_end().strip_suffix(':')?.trim_ascii_end();
            // A quote within a key follows a backslash, and the one that opens it does not.
            let mut pairs = before.as_bytes().split_last()?.1.windows(2);
            before.get(pairs.rposition(|pair| matches!(pair, [other, b'"'] if *other != b'\\'))? + 1..)
        };
        self.token().and_then(key).unwrap_or_default()
    }

    /// The key of a member of an object, plain or not.
    #[cold]
    fn any_key(self) -> &'a str {
        let inside = self.written_key();
        if inside.contains('\\') { self.unescaped(inside) } else { inside }
    }

    fn written_key(self) -> &'a str {
        let quoted = self.raw_key();
        quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or_default()
    }

    #[inline(never)]
    pub fn str(self) -> Option<&'a str> {
        let token = self.token().filter(|token| token.is(Type::String))?;
        let inside = self.tape.text.get(token.start() + 1..token.end() - 1)?;
        Some(if token.is_plain(Type::String) { inside } else { self.unescaped(inside) })
    }

    #[cold]
    fn unescaped(self, escaped: &str) -> &'a str {
        self.scratch().arena.alloc_str(&text::unescape(escaped))
    }

    pub fn bool(self) -> Option<bool> {
        (self.json_type() == Type::Boolean).then(|| self.raw() == "true")
    }

    /// A whole number, also where it is written `2.0` or `1e3`.
    pub fn int(self) -> Option<i64> {
        let raw = (self.json_type() == Type::Number).then(|| self.raw())?;
        raw.parse().ok().or_else(|| Quantity::parse(raw).ok()?.whole())
    }

    /// The member of an object with this key.
    #[inline(always)]
    pub fn get(self, key: &str) -> Self {
        self.at_position(self.position_of(key))
    }

    #[inline(never)]
    fn position_of(self, key: &str) -> u32 {
        self.position_among_plain_keys(key).unwrap_or_else(|| self.position_among_any_keys(key))
    }

    /// Most of a rule's time is spent here. `None` unless this is absent, or an object whose keys are all plain.
    #[inline(always)]
    pub(super) fn position_among_plain_keys(self, key: &str) -> Option<u32> {
        let Tape { text, tokens, .. } = self.tape;
        let Some(object) = self.token() else { return Some(u32::MAX) };
        if !object.is_plain(Type::Object) {
            return None;
        }
        let tokens = tokens.get(..(self.position + object.size()) as usize)?;
        let mut at = self.position as usize + 1;
        while let Some(member) = tokens.get(at) {
            if member.key_length() == key.len()
                && let Some(name) = text.as_bytes().get(member.key())
                && same_short(name, key.as_bytes())
            {
                return Some(at as u32);
            }
            at += member.size() as usize;
        }
        Some(u32::MAX)
    }

    #[cold]
    fn position_among_any_keys(self, key: &str) -> u32 {
        // This runs for each lookup, so it keeps nothing.
        let is_key = |value: &Self| match value.written_key() {
            written if written.contains('\\') => text::unescape(written) == key,
            written => written == key,
        };
        self.values().find(is_key).map_or(u32::MAX, |value| value.position)
    }

    /// The members of an object, in the order written, those that are `null` included.
    #[inline(always)]
    pub fn members(self) -> Members<'a> {
        Members { values: self.values(), are_plain: self.token().is_some_and(|token| token.is_plain(Type::Object)) }
    }

    /// The values of an object's members.
    #[inline(always)]
    pub fn values(self) -> Items<'a> {
        self.children(Type::Object)
    }

    #[inline(always)]
    pub fn items(self) -> Items<'a> {
        self.children(Type::List)
    }

    /// The values inside this one, which are none unless it has the type.
    #[inline(always)]
    fn children(self, json_type: Type) -> Items<'a> {
        let end = self.token().filter(|token| token.is(json_type)).map_or(0, |token| self.position + token.size());
        Items { next: self.at_position(self.position.wrapping_add(1)), end }
    }
}

#[derive(Clone)]
pub struct Items<'a> {
    next: Json<'a>,
    end: u32,
}

impl<'a> Iterator for Items<'a> {
    type Item = Json<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Json<'a>> {
        let item = Some(self.next).filter(|item| item.position < self.end)?;
        self.next.position += item.token()?.size();
        Some(item)
    }
}

#[derive(Clone)]
pub struct Members<'a> {
    values: Items<'a>,
    are_plain: bool,
}

impl<'a> Iterator for Members<'a> {
    type Item = (&'a str, Json<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let value = self.values.next()?;
        Some((if self.are_plain { value.tape.text.get(value.token()?.key())? } else { value.any_key() }, value))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::Value;

    use super::*;

    #[test]
    fn reads_values_as_they_were_written() {
        let scratch = Scratch::default();
        let text =
            r#" { "list" : [ 1, {"a": null}, [] ], "\u0062": "x\ny", "big": 12345678901234567890, "two": 2.0 } "#;
        let json = Json::parse(text, &scratch).unwrap();
        assert_eq!(json.get("list").items().map(Json::raw).collect::<Vec<_>>(), ["1", r#"{"a": null}"#, "[]"]);
        assert_eq!(json.members().map(|(key, _)| key).collect::<Vec<_>>(), ["list", "b", "big", "two"]);
        assert_eq!(json.get("b").str(), Some("x\ny"));
        assert_eq!((json.get("big").raw(), json.get("big").int()), ("12345678901234567890", None));
        assert_eq!(json.get("two").int(), Some(2));
        assert!(!json.get("a").exists());
    }

    #[rstest::rstest]
    fn finds_a_key_of_any_length(#[values(0, 255, 256, 511)] length: usize, #[values("", " ")] space: &str) {
        let (scratch, key) = (Scratch::default(), "k".repeat(length));
        let text = format!(r#"{{"{key}":{space}1,"a\"b":2,"{key}-and then enough for a block":3}}"#);
        for text in [text.clone(), text.replace("\\\"", "")] {
            let json = Json::parse(&text, &scratch).unwrap();
            assert_eq!((json.get(&key).int(), json.get(&key).raw_key().len()), (Some(1), length + 2));
            assert_eq!(json.members().next().unwrap().0, key);
            assert!(!json.get(&"k".repeat(length ^ 256)).exists());
        }
    }

    /// JSON texts with every kind of escape, number and white space, and no key twice in an object.
    fn texts() -> impl Strategy<Value = String> {
        const STRING: &str = r#"([a-z é😀\[\]{}:,]{1,9}|\\["\\/bfnrt]|\\u[0-9a-c][0-9a-fA-F]{3}|\\ud83d\\ude80){0,4}"#;
        let string = STRING.prop_map(|inside| format!("\"{inside}\""));
        let scalar = prop_oneof![string, r"null|true|false|-?(0|[1-9][0-9]{0,19})(\.[0-9]{1,3})?([eE][+-]?[0-9])?"];
        scalar.prop_recursive(4, 30, 5, |value| {
            let entries = prop::collection::vec((STRING, "[ \t\r\n]{0,2}", value), 0..5);
            (any::<bool>(), entries).prop_map(|(is_list, entries)| {
                let entries = entries.iter().enumerate().map(|(index, (key, space, value))| match is_list {
                    true => format!("{space}{value}{space}"),
                    false => format!("{space}\"{index}{key}\"{space}:{space}{value}"),
                });
                let entries = Vec::from_iter(entries).join(",");
                if is_list { format!("[{entries}]") } else { format!("{{{entries}}}") }
            })
        })
    }

    fn rebuilt(json: Json) -> Value {
        match json.json_type() {
            Type::Absent => Value::Null,
            Type::Boolean => json.bool().into(),
            Type::Number => serde_json::from_str(json.raw()).unwrap(),
            Type::String => json.str().into(),
            Type::List => json.items().map(rebuilt).collect(),
            Type::Object => json.members().map(|(key, _)| (key, rebuilt(json.get(key)))).collect(),
        }
    }

    proptest! {
        #![proptest_config(crate::core::testing::seeded(500))]

        #[test]
        fn reads_the_values_that_serde_json_reads(text in texts()) {
            let scratch = Scratch::default();
            prop_assert_eq!(rebuilt(Json::parse(&text, &scratch).unwrap()), serde_json::from_str::<Value>(&text).unwrap());
        }
    }
}
