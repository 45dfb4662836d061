//! The values of one key, straight from the merge.

use std::marker::PhantomData;

use crate::shuffle::Groups;
use crate::writable::{Key, Ref, Writable, decode_key, unreadable};

/// A key's values, in the order of the input. They are read as they are asked for, so they need not fit in memory.
///
/// As an [`Iterator`] it gives owned values, which suits numbers. [`next_ref`](Self::next_ref) lends text without
/// copying it. If the shuffle cannot be read, the values end early and the job then fails.
pub struct Values<'a, 'm, K, V> {
    groups: &'a mut Groups<'m>,
    /// The key, or in a secondary sort the part of it that makes the group.
    group: &'a [u8],
    types: PhantomData<(K, V)>,
}

impl<'a, 'm, K: Key, V: Writable> Values<'a, 'm, K, V> {
    #[inline(always)]
    pub(crate) fn new(groups: &'a mut Groups<'m>, group: &'a [u8]) -> Self {
        Self { groups, group, types: PhantomData }
    }

    /// The next value, borrowed.
    #[inline(always)]
    pub fn next_ref(&mut self) -> Option<Ref<'_, V>> {
        self.groups.next_value::<V>(self.group).map(|(_, _, value)| value)
    }

    /// The next value with its own key. In a secondary sort, keys differ within a group.
    #[inline]
    pub fn next_with_key(&mut self) -> Option<(Ref<'_, K>, Ref<'_, V>)> {
        self.groups.next_value::<V>(self.group).map(|(key, scratch, value)| (decode_key::<K>(key, scratch), value))
    }

    /// Like [`Iterator::fold`], with borrowed values.
    #[inline(always)]
    pub fn fold_ref<T>(self, mut total: T, mut step: impl FnMut(T, Ref<V>) -> T) -> T {
        'group: while let Some((mut packed, count)) = self.groups.next_values(self.group) {
            for _ in 0..count {
                let Some(value) = V::unpack(&mut packed) else { break 'group };
                total = step(total, value);
            }
        }
        // The group can only have values left if one could not be unpacked.
        if self.groups.is_within_group() {
            self.groups.fail(unreadable::<V>());
        }
        total
    }
}

impl<K: Key, V: Writable> Iterator for Values<'_, '_, K, V> {
    type Item = V;

    #[inline(always)]
    fn next(&mut self) -> Option<V> {
        self.next_ref().map(V::own)
    }

    #[inline(always)]
    fn fold<T, F: FnMut(T, V) -> T>(self, total: T, mut step: F) -> T {
        self.fold_ref(total, |total, value| step(total, V::own(value)))
    }
}
