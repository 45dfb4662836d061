//! Closures as mappers and reducers.

use std::marker::PhantomData;
use std::sync::Arc;

use crate::writable::{Key, Ref, Writable};
use crate::{Context, Mapper, Reducer, Result, Values};

pub struct Map<F, KIn, VIn, K, V>(pub Arc<F>, pub PhantomData<(KIn, VIn, K, V)>);

impl<F, KIn: Writable, VIn: Writable, K: Key, V: Writable> Mapper for Map<F, KIn, VIn, K, V>
where
    F: Fn(Ref<KIn>, Ref<VIn>, &mut Context<K, V>) -> Result<()> + 'static,
{
    type KeyIn = KIn;
    type ValueIn = VIn;
    type KeyOut = K;
    type ValueOut = V;

    #[inline(always)]
    fn map(&mut self, key: Ref<KIn>, value: Ref<VIn>, out: &mut Context<K, V>) -> Result<()> {
        (self.0)(key, value, out)
    }
}

pub struct Reduce<F, KIn, VIn, K, V>(pub Arc<F>, pub PhantomData<(KIn, VIn, K, V)>);

impl<F, KIn: Key, VIn: Writable, K: Key, V: Writable> Reducer for Reduce<F, KIn, VIn, K, V>
where
    F: Fn(Ref<KIn>, Values<KIn, VIn>, &mut Context<K, V>) -> Result<()> + 'static,
{
    type KeyIn = KIn;
    type ValueIn = VIn;
    type KeyOut = K;
    type ValueOut = V;

    #[inline(always)]
    fn reduce(&mut self, key: Ref<KIn>, values: Values<KIn, VIn>, out: &mut Context<K, V>) -> Result<()> {
        (self.0)(key, values, out)
    }
}
