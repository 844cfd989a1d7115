//! Passes over what is plainly valid without making a `Node` of it. Most values are, and a queue can have thousands.

use super::{CHECKS, Edition, FROZEN, Schema, Shape, UNBOUNDED};
use crate::core::Quantity;
use crate::core::json::{Json, Type};
use crate::core::texts::{Seen, same_text, sketch};

/// Up to this length, comparing each key with each is quicker than a table.
const MAX_KEYS: usize = 16;

impl Schema {
    /// Whether the full check would find nothing. `false` says nothing.
    #[inline(always)]
    pub(super) fn plainly_takes(&self, edition: Edition, value: Json, is_an_update: bool) -> bool {
        self.holds & if is_an_update { CHECKS | FROZEN } else { CHECKS } == 0 && self.takes(edition, value)
    }

    #[inline(always)]
    fn takes(&self, edition: Edition, value: Json) -> bool {
        match self.shape {
            Shape::Quantity if matches!(value.plain_text(), Some(text) if Quantity::is_plain(text)) => true,
            Shape::String if self.format.is_none() && self.one_of.is_empty() && !self.has_a_size() => {
                value.json_type() == Type::String
            }
            _ => self.takes_other(edition, value),
        }
    }

    /// An API server sorts keys as the tables do, so that the next field is mostly the next member.
    #[inline(always)]
    fn takes_members(&self, edition: Edition, object: Json) -> bool {
        let (mut members, mut done) = (object.values(), 0);
        let mut next = members.next();
        for (name, field) in self.fields(edition) {
            match next {
                Some(member) if member.has_plain_key(name) => {
                    if !field.takes(edition, member) {
                        return false;
                    }
                    (next, done) = (members.next(), done + 1);
                }
                _ if field.required && !object.get(name).exists() => return false,
                _ => {}
            }
        }
        next.is_none() || self.takes_members_after(done, edition, object)
    }

    #[inline(never)]
    fn takes_members_after(&self, done: usize, edition: Edition, object: Json) -> bool {
        let mut others = object.members().skip(done);
        others.all(|(name, member)| self.member(name, edition).is_none_or(|field| field.takes_other(edition, member)))
    }

    fn takes_other(&self, edition: Edition, value: Json) -> bool {
        let is_within = |number: i64| i64::from(self.min) <= number && number <= i64::from(self.max);
        match (self.shape, value.json_type()) {
            (Shape::Object { .. }, Type::Object) => !self.has_a_size() && self.takes_members(edition, value),
            (Shape::List(items), Type::List) => {
                let mut count = 0;
                for item in value.items() {
                    if !items.takes(edition, item) {
                        return false;
                    }
                    count += 1;
                }
                is_within(count) && (count < 2 || self.unique.is_none_or(|keys| plainly_differ(value, count, keys)))
            }
            (Shape::Map(values), Type::Object) if !self.has_a_size() => {
                value.values().all(|entry| values.takes_other(edition, entry))
            }
            // A character has at most four bytes.
            (Shape::String, _) => value.str().is_some_and(|text| {
                is_within(text.len() as i64)
                    && is_within(text.len().div_ceil(4) as i64)
                    && (self.one_of.is_empty() || self.one_of.iter().any(|known| same_text(known, text)))
                    && self.format.is_none_or(|format| format.accepts(text))
            }),
            (Shape::Quantity, Type::String) => value.str().is_some_and(|text| Quantity::parse(text).is_ok()),
            (Shape::Int32 | Shape::Int64, _) => value.int().is_some_and(is_within),
            (Shape::Boolean, Type::Boolean) => true,
            (Shape::Any, _) => value.exists(),
            _ => false,
        }
    }

    #[inline(always)]
    pub(super) fn has_a_size(&self) -> bool {
        self.min > 0 || self.max != UNBOUNDED
    }
}

/// Whether the first key alone tells the items apart.
#[inline(never)]
fn plainly_differ(list: Json, length: i64, keys: &[&str]) -> bool {
    if length > MAX_KEYS as i64 {
        let mut seen = Seen::new(length as usize, list.scratch());
        return list.items().all(|item| key_of(item, keys).str().is_some_and(|text| seen.insert(text)));
    }
    let (mut prints, mut count) = ([0; MAX_KEYS], 0);
    for item in list.items() {
        let print = key_of(item, keys).plain_text().map(sketch);
        match (print, prints.split_at_mut_checked(count)) {
            (Some(print), Some((earlier, [slot, ..]))) if earlier.iter().all(|other| *other != print) => *slot = print,
            _ => return false,
        }
        count += 1;
    }
    true
}

#[inline(always)]
fn key_of<'a>(item: Json<'a>, keys: &[&str]) -> Json<'a> {
    if let [key, ..] = keys { item.get_plain(key) } else { item }
}
