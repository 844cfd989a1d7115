//! Checks JSON text and records where each value lies, in one pass and one allocation.
//!
//! A module is a new instance for every request, so building a tree of owned values would cost more than all the
//! rules together. Values stay in the text, which also lets an edit hand back every other byte as it came.

use std::fmt;

use super::Type;
use super::skip::{skip_escape, skip_number, skip_plain_text, skip_space};
use super::token::{MAX_BYTES, MAX_PLAIN_KEY, Token};

/// The deepest nesting that is read. policy-server's own parser stops here too.
pub const MAX_DEPTH: usize = 128;

/// Why a text cannot be read.
#[derive(Debug, PartialEq, Eq)]
pub enum SyntaxError {
    Expected { what: &'static str, offset: usize },
    TooDeep,
    TooLong,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Expected { what, offset } => write!(f, "not valid JSON: expected {what} at byte {offset}"),
            Self::TooDeep => write!(f, "nested deeper than the limit of {MAX_DEPTH} levels"),
            Self::TooLong => write!(f, "longer than the limit of {MAX_BYTES} bytes"),
        }
    }
}

/// What was expected, and how many bytes were left there.
type Fault = (&'static str, usize);

pub(super) fn tokenize(text: &str) -> Result<Vec<Token>, SyntaxError> {
    if text.len() > MAX_BYTES {
        return Err(SyntaxError::TooLong);
    }
    let expected = |(what, left): Fault| SyntaxError::Expected { what, offset: text.len() - left };
    let offset = |rest: &[u8]| (text.len() - rest.len()) as u32;
    let mut tokens: Vec<Token> = Vec::with_capacity(expected_values(text));
    let mut rest = text.as_bytes();
    let mut depth = 0;
    // The innermost open container, and the bracket that closes it.
    let (mut open, mut closer) = (0, 0);
    'values: loop {
        let mut key_length = 0;
        if closer == b'}' {
            // Hosts send no white space, and few strings have escapes.
            if let [b'"', inside @ ..] = rest
                && let Ok(end) = skip_plain_text(inside)
                && let Some(([pair @ .., b'!'..=u8::MAX], _)) = end.split_first_chunk::<3>()
                && u16::from_le_bytes(*pair) == u16::from_le_bytes(*b"\":")
                && inside.len() - end.len() <= MAX_PLAIN_KEY
            {
                (key_length, rest) = (inside.len() - end.len(), end.split_at(2).1);
            } else {
                let plain_length;
                (plain_length, rest) = scan_key(rest).map_err(expected)?;
                match (plain_length, tokens.get_mut(open)) {
                    (None, Some(object)) => object.mark_irregular(),
                    (length, _) => key_length = length.unwrap_or(0),
                }
            }
        }
        let scalar = loop {
            if let [b'"', inside @ ..] = rest
                && let Ok([b'"', after @ ..]) = skip_plain_text(inside)
            {
                break Some((Type::String, false, after));
            }
            match rest {
                // The two opening brackets differ in one bit, and each is two below its closing one.
                [bracket, inside @ ..] if bracket | 0x20 == b'{' => {
                    let json_type = if *bracket == b'{' { Type::Object } else { Type::List };
                    tokens.push(Token::open(json_type, key_length, offset(rest), open));
                    (open, closer, depth) = (tokens.len() - 1, bracket + 2, depth + 1);
                    if depth > MAX_DEPTH {
                        return Err(SyntaxError::TooDeep);
                    }
                    rest = inside;
                    if matches!(rest, [b'"' | b'{', ..]) || !matches!(skip_space(rest), [b'}' | b']', ..]) {
                        continue 'values;
                    }
                    break None;
                }
                [0..=b' ', ..] if skip_space(rest).len() < rest.len() => rest = skip_space(rest),
                _ => break Some(scan_scalar(rest).map_err(expected)?),
            }
        };
        if let Some((json_type, is_escaped, after)) = scalar {
            tokens.push(Token::scalar(json_type, is_escaped, key_length, offset(rest), offset(after)));
            rest = after;
        }
        // A value has ended, and perhaps the containers around it.
        while depth > 0 {
            match rest {
                [b',', after @ ..] => {
                    rest = after;
                    continue 'values;
                }
                [byte, after @ ..] if *byte == closer => {
                    let size = tokens.len() - open;
                    if let Some(container) = tokens.get_mut(open) {
                        open = container.close(offset(after), size);
                    }
                    closer =
                        if matches!(tokens.get(open), Some(around) if around.is(Type::Object)) { b'}' } else { b']' };
                    (rest, depth) = (after, depth - 1);
                }
                [0..=b' ', ..] if skip_space(rest).len() < rest.len() => rest = skip_space(rest),
                _ => return Err(expected(("a comma or a closing bracket", rest.len()))),
            }
        }
        let left = skip_space(rest).len();
        return if left == 0 { Ok(tokens) } else { Err(expected(("the end of the text", left))) };
    }
}

/// Kubernetes objects average fifteen bytes a value. In a huge text they are counted, since outgrowing a guess would
/// double the memory.
fn expected_values(text: &str) -> usize {
    match text.len() {
        length @ ..0x80_0000 => length / 12 + 4,
        _ => text.bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count() + 1,
    }
}

/// Gives the key's length if it is plain, and the text past its colon.
#[cold]
fn scan_key(rest: &[u8]) -> Result<(Option<usize>, &[u8]), Fault> {
    let string = skip_space(rest);
    let [b'"', inside @ ..] = string else { return Err(("a key", string.len())) };
    let (is_escaped, end) = scan_string(inside)?;
    let [b':', past_colon @ ..] = skip_space(end) else { return Err(("a colon", skip_space(end).len())) };
    let (length, is_tight) = (inside.len() - end.len() - 1, end.len() == skip_space(past_colon).len() + 1);
    Ok(((!is_escaped && is_tight && length <= MAX_PLAIN_KEY).then_some(length), past_colon))
}

/// Reads a value that is no container. Gives its type, whether it has escapes, and the text past it.
#[inline(never)]
fn scan_scalar(rest: &[u8]) -> Result<(Type, bool, &[u8]), Fault> {
    match rest {
        [b'n', b'u', b'l', b'l', after @ ..] => Ok((Type::Absent, false, after)),
        [b't', b'r', b'u', b'e', after @ ..] | [b'f', b'a', b'l', b's', b'e', after @ ..] => {
            Ok((Type::Boolean, false, after))
        }
        [b'"', inside @ ..] => scan_string(inside).map(|(is_escaped, after)| (Type::String, is_escaped, after)),
        _ => skip_number(rest).map(|after| (Type::Number, false, after)).ok_or(("a value", rest.len())),
    }
}

/// Reads a string from inside its opening quote. Says whether it has escapes, and gives the text past it.
fn scan_string(mut rest: &[u8]) -> Result<(bool, &[u8]), Fault> {
    let mut is_escaped = false;
    loop {
        // Near the end of the text no whole block is left, so the bytes go one by one.
        rest = skip_plain_text(rest).unwrap_or_else(|tail| tail);
        rest = match rest {
            [b'"', after @ ..] => return Ok((is_escaped, after)),
            [b'\\', escape @ ..] => {
                is_escaped = true;
                skip_escape(escape).ok_or(("an escape sequence", rest.len()))?
            }
            [b' '..=u8::MAX, after @ ..] => after,
            _ => return Err(("a closing quote", rest.len())),
        };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rstest::rstest;
    use serde::de::IgnoredAny;

    use super::*;

    #[rstest]
    #[case::empty("", "a value", 0)]
    #[case::prose("hello", "a value", 0)]
    #[case::cut_short(r#"{"a":[1"#, "a comma or a closing bracket", 7)]
    #[case::wrong_bracket("[1}", "a comma or a closing bracket", 2)]
    #[case::trailing_comma(r#"{"a":1,}"#, "a key", 7)]
    #[case::no_colon(r#"{"a" 1}"#, "a colon", 5)]
    #[case::line_break_in_a_string("\"a long\nline of text\"", "a closing quote", 7)]
    #[case::bad_escape(r#""\x""#, "an escape sequence", 1)]
    #[case::two_values("1 2", "the end of the text", 2)]
    fn says_what_it_expected_and_where(#[case] text: &str, #[case] what: &'static str, #[case] offset: usize) {
        assert_eq!(tokenize(text).unwrap_err(), SyntaxError::Expected { what, offset });
    }

    #[test]
    fn nesting_stops_at_the_limit() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert!(tokenize(&nested(MAX_DEPTH)).is_ok());
        assert_eq!(tokenize(&nested(MAX_DEPTH + 1)).unwrap_err(), SyntaxError::TooDeep);
    }

    proptest! {
        #![proptest_config(crate::core::testing::seeded(5000))]

        #[test]
        fn takes_the_texts_that_serde_json_takes(
            text in r#"([\[\]{}:, "\\\n!é-]|"a"|"key of é length":|null|true|[01]|\.5|e1|\\u00e9){0,9}"#
        ) {
            prop_assert_eq!(tokenize(&text).is_ok(), serde_json::from_str::<IgnoredAny>(&text).is_ok());
        }
    }
}
