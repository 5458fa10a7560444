//! Lets equal values share one copy, where a long history repeats a few values over and over.

use std::sync::Arc;

/// A log's rows take turns among a few games and currencies.
const REMEMBERED: usize = 16;

pub struct Recent<T>(Vec<Arc<T>>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: PartialEq + Clone> Recent<T> {
    pub fn share(&mut self, value: &T) -> Arc<T> {
        if let Some(known) = self.0.iter().rev().find(|known| ***known == *value) {
            return known.clone();
        }
        if self.0.len() == REMEMBERED {
            self.0.remove(0);
        }
        let new = Arc::new(value.clone());
        self.0.push(new.clone());
        new
    }
}
