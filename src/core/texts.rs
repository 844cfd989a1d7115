//! Compares and hashes short texts a word at a time. In WebAssembly, `==` goes byte by byte and costs ten times more.

use std::collections::BTreeSet;

use super::Scratch;

#[inline(always)]
pub fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && same_words(a, b)
}

/// The same without a call, for the innermost loops.
#[inline(always)]
pub fn same_short(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len()
        && match a.len() {
            8..=16 => ends::<8>(a) == ends::<8>(b),
            4..8 => ends::<4>(a) == ends::<4>(b),
            _ => same_words(a, b),
        }
}

/// Tells most texts apart by their ends alone.
#[inline(always)]
pub fn sketch(text: &[u8]) -> u64 {
    let (first, last) = match text.len() {
        8.. => ends::<8>(text),
        4.. => ends::<4>(text),
        _ => (0, text.iter().fold(0, |word, byte| word << 8 | u64::from(*byte))),
    };
    first.rotate_left(29) ^ last
}

#[inline(never)]
fn same_words(a: &[u8], b: &[u8]) -> bool {
    let Some((mut a, mut b)) = Some(a).zip(b.get(..a.len())) else { return false };
    if a.len() < 4 {
        // `memcmp` of an empty text touches no page of the process, which some processors take very long over.
        return a.first() == b.first() && a.get(1) == b.get(1) && a.last() == b.last();
    } else if a.len() < 8 {
        return ends::<4>(a) == ends::<4>(b);
    }
    let last_words_match = ends::<8>(a).1 == ends::<8>(b).1;
    while a.len() > 8 && ends::<8>(a).0 == ends::<8>(b).0 {
        (a, b) = (a.split_at(8).1, b.get(8..).unwrap_or_default());
    }
    last_words_match && a.len() <= 8
}

#[inline(always)]
pub fn same_text(a: &str, b: &str) -> bool {
    same_bytes(a.as_bytes(), b.as_bytes())
}

/// The first and the last `N` bytes, which may overlap, as numbers.
#[inline(always)]
fn ends<const N: usize>(bytes: &[u8]) -> (u64, u64) {
    let word = |chunk: Option<&[u8; N]>| {
        let mut word = [0; 8];
        word.split_at_mut(N).0.copy_from_slice(chunk.unwrap_or(&[0; N]));
        u64::from_le_bytes(word)
    };
    (word(bytes.first_chunk()), word(bytes.last_chunk()))
}

/// Quick and well spread, but no defence against chosen names.
#[inline(never)]
pub fn fingerprint(text: &str) -> u32 {
    let mix = |hash: u64, word: u64| (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bytes = text.as_bytes();
    let (first, last) = match bytes.len() {
        8.. => {
            let words = bytes.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word));
            (words.fold(0, mix), ends::<8>(bytes).1)
        }
        4.. => ends::<4>(bytes),
        _ => (0, bytes.iter().fold(0, |word, byte| word << 8 | u64::from(*byte))),
    };
    (mix(mix(first, last), bytes.len() as u64) >> 32) as u32
}

/// Finds repeats. Texts whose slot is taken go into a tree, so no choice of names makes it quadratic.
pub struct Seen<'a> {
    slots: &'a mut [Option<&'a str>],
    others: BTreeSet<&'a str>,
}

impl<'a> Seen<'a> {
    /// For about `count` texts.
    pub fn new(count: usize, scratch: &'a Scratch) -> Self {
        Self { slots: scratch.arena.alloc_slice_fill_copy(count * 4 + 1, None), others: BTreeSet::new() }
    }

    /// Whether the text is new.
    pub fn insert(&mut self, text: &'a str) -> bool {
        let place = fingerprint(text) as usize % self.slots.len();
        match self.slots.get_mut(place) {
            Some(slot @ None) => slot.replace(text).is_none(),
            Some(Some(earlier)) if same_text(earlier, text) => false,
            _ => self.others.insert(text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_to_any_byte_is_noticed() {
        for length in 0..50 {
            let text = "a".repeat(length);
            assert!(same_text(&text, &text.clone()) && !same_text(&text, &"a".repeat(length + 1)));
            for place in 0..length {
                let changed = "a".repeat(place) + "b" + &"a".repeat(length - place - 1);
                assert!(!same_text(&text, &changed), "{changed}");
                assert!(!same_short(text.as_bytes(), changed.as_bytes()), "{changed}");
                assert_ne!(fingerprint(&text), fingerprint(&changed), "{changed}");
            }
        }
    }

    #[test]
    fn repeats_are_found_also_where_slots_run_out() {
        let (scratch, names) = (Scratch::default(), Vec::from_iter((0..100).map(|number| number.to_string())));
        let mut seen = Seen::new(2, &scratch);
        assert!(names.iter().all(|name| seen.insert(name)));
        assert!(names.iter().all(|name| !seen.insert(name)));
    }
}
