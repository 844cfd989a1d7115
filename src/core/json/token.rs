//! Where one value lies in the text. Each page of tokens is a page fault in a new instance, so they are small.

use super::Type;

/// One value, in document order. The tokens of a container's contents follow it directly.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed(4))]
pub(super) struct Token {
    /// From the low bits up: the length of a plain key, and the offsets of the value's start and end.
    place: u64,
    /// From the low bits up: `IRREGULAR`, the type, and the number of tokens in the value.
    shape: u32,
}

/// Offsets and numbers of tokens have 28 bits.
pub(super) const MAX_BYTES: usize = (1 << 28) - 1;

/// A key is plain if it is no longer than this, has no escape, and only `":` parts it from its value.
pub(super) const MAX_PLAIN_KEY: usize = u8::MAX as usize;

/// On a string that holds an escape, and on an object with a key that is not plain.
const IRREGULAR: u32 = 1;
const ONE_TOKEN: u32 = 16;

impl Token {
    #[inline(always)]
    pub fn scalar(json_type: Type, is_escaped: bool, key_length: usize, start: u32, end: u32) -> Self {
        let place = key_length as u64 | u64::from(start) << 8 | u64::from(end) << 36;
        Self { place, shape: ONE_TOKEN | (json_type as u32) << 1 | u32::from(is_escaped) }
    }

    /// Until it is closed, a container holds the place of the one around it in place of its size.
    #[inline(always)]
    pub fn open(json_type: Type, key_length: usize, start: u32, around: usize) -> Self {
        Self { place: key_length as u64 | u64::from(start) << 8, shape: (around as u32) << 4 | (json_type as u32) << 1 }
    }

    /// Gives the place of the container around it.
    #[inline(always)]
    pub fn close(&mut self, end: u32, size: usize) -> usize {
        let around = self.size();
        (self.place, self.shape) = (self.place | u64::from(end) << 36, (self.shape % ONE_TOKEN) | (size as u32) << 4);
        around as usize
    }

    pub fn mark_irregular(&mut self) {
        self.shape |= IRREGULAR;
    }

    #[inline(always)]
    pub fn key_length(&self) -> usize {
        self.place as u8 as usize
    }

    #[inline(always)]
    pub fn start(&self) -> usize {
        (self.place >> 8) as usize & MAX_BYTES
    }

    #[inline(always)]
    pub fn end(&self) -> usize {
        (self.place >> 36) as usize
    }

    /// What lies between the quotes of a plain key. It is empty for any other value.
    #[inline(always)]
    pub fn key(&self) -> std::ops::Range<usize> {
        let end = self.start().wrapping_sub(2);
        end.wrapping_sub(self.key_length())..end
    }

    #[inline(always)]
    pub fn json_type(&self) -> Type {
        match self.shape >> 1 & 7 {
            0 => Type::Absent,
            1 => Type::Boolean,
            2 => Type::Number,
            3 => Type::String,
            4 => Type::List,
            _ => Type::Object,
        }
    }

    #[inline(always)]
    pub fn is(&self, json_type: Type) -> bool {
        self.shape & 14 == (json_type as u32) << 1
    }

    /// Whether it has this type and is not irregular.
    #[inline(always)]
    pub fn is_plain(&self, json_type: Type) -> bool {
        self.shape & 15 == (json_type as u32) << 1
    }

    /// The number of tokens in the value, this one included.
    #[inline(always)]
    pub fn size(&self) -> u32 {
        self.shape / ONE_TOKEN
    }
}
