//! A cache keyed by all of a result's inputs. Nothing is ever invalidated: changed inputs simply miss.

use std::{
    any::Any,
    collections::HashMap,
    convert::Infallible,
    hash::{Hash, Hasher},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

/// The identity of a large input, such as a mesh. The weak pointer lets the input be dropped, but keeps its address
/// from being reused.
#[derive(Clone)]
pub struct Id(Weak<dyn Any + Send + Sync>);

impl Id {
    pub fn of<T: Any + Send + Sync>(input: &Arc<T>) -> Self {
        Self(Arc::<T>::downgrade(input))
    }
}

impl PartialEq for Id {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

impl Eq for Id {}

impl Hash for Id {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_ptr().addr().hash(state);
    }
}

/// A key: the large inputs by identity, and the small ones by value.
type Inputs<K> = (Vec<Id>, K);

pub struct Cache<K, V> {
    limit: usize,
    entries: Mutex<Entries<K, V>>,
}

struct Entries<K, V> {
    /// Each result, with the value of `uses` at its last use.
    results: HashMap<Inputs<K>, (V, u64)>,
    uses: u64,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self::with_capacity(usize::MAX)
    }
}

impl<K, V> Cache<K, V> {
    /// Past `limit` entries, the least recently used is evicted.
    pub fn with_capacity(limit: usize) -> Self {
        Self { limit, entries: Mutex::new(Entries { results: HashMap::new(), uses: 0 }) }
    }

    pub fn clear(&self) {
        locked(&self.entries).results.clear();
    }

    /// Frees the results whose inputs are gone.
    pub fn sweep(&self) {
        locked(&self.entries).results.retain(|(ids, _), _| ids.iter().all(|id| id.0.strong_count() > 0));
    }
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn get(&self, inputs: &Inputs<K>) -> Option<V> {
        let Entries { results, uses } = &mut *locked(&self.entries);
        let (result, used) = results.get_mut(inputs)?;
        *uses += 1;
        *used = *uses;
        Some(result.clone())
    }

    pub fn insert(&self, inputs: Inputs<K>, result: V) {
        let Entries { results, uses } = &mut *locked(&self.entries);
        *uses += 1;
        results.insert(inputs, (result, *uses));
        if results.len() > self.limit {
            let oldest = results.values().map(|(_, used)| *used).min();
            results.retain(|_, (_, used)| Some(*used) != oldest);
        }
    }

    /// No lock is held while `make` runs, so one slow result holds up no other.
    pub fn get_or_try<E>(&self, inputs: Inputs<K>, make: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        self.get(&inputs).map_or_else(|| make().inspect(|made| self.insert(inputs, made.clone())), Ok)
    }

    pub fn get_or(&self, inputs: Inputs<K>, make: impl FnOnce() -> V) -> V {
        let Ok(result) = self.get_or_try::<Infallible>(inputs, || Ok(make()));
        result
    }
}

/// Ignores poisoning: the data behind our locks is always consistent, even after a panic elsewhere.
pub(super) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_lasts_while_its_input_lives_unchanged_and_it_is_in_use() {
        let (cache, mut input) = (Cache::with_capacity(2), Arc::new(1));
        let result = |input: &Arc<i32>, key: u8, made: i32| cache.get_or((vec![Id::of(input)], key), || made);
        assert_eq!([result(&input, 0, 10), result(&input, 1, 11), result(&input, 0, 12)], [10, 11, 10]);
        assert_eq!([result(&input, 2, 13), result(&input, 0, 14), result(&input, 1, 15)], [13, 10, 15]);
        *Arc::make_mut(&mut input) = 2;
        cache.sweep();
        assert!(locked(&cache.entries).results.is_empty());
        assert_eq!(result(&input, 0, 16), 16);
    }
}
