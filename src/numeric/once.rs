//! A value that is made when first read, once for all threads.

use std::sync::OnceLock;

use super::parallel::alone;

/// A `OnceLock` that cannot deadlock with the thread pool, since its value is made without the pool.
#[derive(Debug, Clone)]
pub(crate) struct Once<V>(OnceLock<V>);

impl<V> Once<V> {
    pub fn get(&self) -> Option<&V> {
        self.0.get()
    }

    /// Other threads that ask meanwhile wait for the value.
    pub fn get_or_make(&self, make: impl FnOnce() -> V) -> &V {
        self.0.get_or_init(|| alone(make))
    }

    /// For a value that is worth the pool's help. Threads that ask at the same time each make it, and one is kept.
    pub fn get_or_race(&self, make: impl FnOnce() -> V) -> &V {
        self.get().unwrap_or_else(|| {
            let value = make();
            self.0.get_or_init(|| value)
        })
    }
}

impl<V> Default for Once<V> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<V> From<V> for Once<V> {
    fn from(value: V) -> Self {
        Self(value.into())
    }
}
