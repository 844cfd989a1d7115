//! Reads for the innermost loops. They make no call and undo no escape, so a miss says nothing: ask the usual way then.

use super::{Json, Type};
use crate::core::texts::same_short;

impl<'a> Json<'a> {
    /// A string that has no escape.
    #[inline(always)]
    pub fn plain_text(self) -> Option<&'a [u8]> {
        let token = self.token()?;
        if !token.is_plain(Type::String) {
            return None;
        }
        self.tape.text.as_bytes().get(token.start() + 1..token.end() - 1)
    }

    /// Whether this is a member whose key is written just so. `key` is not empty.
    #[inline(always)]
    pub fn has_plain_key(self, key: &str) -> bool {
        let Some(token) = self.token() else { return false };
        token.key_length() == key.len()
            && match self.tape.text.as_bytes().get(token.key()) {
                Some(written) => same_short(written, key.as_bytes()),
                None => false,
            }
    }

    /// The member whose key is written just so.
    #[inline(always)]
    pub fn get_plain(self, key: &str) -> Self {
        for member in self.values() {
            if member.has_plain_key(key) {
                return member;
            }
        }
        self.absent()
    }
}
