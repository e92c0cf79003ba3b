use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::{Classification, Task};

/// A type that can name classes: an integer, `bool`, a string, or your own enum.
pub trait Label: Clone + Ord + Hash + Debug + Send + Sync {}

impl<L: Clone + Ord + Hash + Debug + Send + Sync> Label for L {}

type Decode<T, L> = fn(&[<T as Task>::Target], &[L]) -> Vec<L>;

/// Turns targets back into the user's own type.
pub(crate) struct Labels<T: Task, L> {
    classes: Arc<[L]>,
    decode: Decode<T, L>,
}

/// The label of each class code.
pub(crate) fn labels_of<L: Clone>(codes: &[u32], classes: &[L]) -> Vec<L> {
    codes.iter().map(|&code| classes[code as usize].clone()).collect()
}

impl<L: Clone> Labels<Classification, L> {
    pub fn of(classes: Vec<L>) -> Self {
        Self { classes: classes.into(), decode: labels_of }
    }
}

impl<T: Task> Labels<T, T::Target> {
    /// Leaves targets as models see them.
    pub fn unchanged() -> Self {
        Self { classes: Arc::new([]), decode: |targets, _| targets.to_vec() }
    }
}

impl<T: Task, L> Labels<T, L> {
    #[cfg(feature = "serde")]
    pub fn new(classes: Vec<L>, decode: Decode<T, L>) -> Self {
        Self { classes: classes.into(), decode }
    }

    pub fn classes(&self) -> &[L] {
        &self.classes
    }

    pub fn decode(&self, targets: &[T::Target]) -> ndarray::Array1<L> {
        (self.decode)(targets, &self.classes).into()
    }
}

impl<T: Task, L> Clone for Labels<T, L> {
    fn clone(&self) -> Self {
        Self { classes: self.classes.clone(), decode: self.decode }
    }
}

/// Numbers the distinct keys in order of first appearance. Returns each key's number, and the keys.
pub(crate) fn number_keys<K: Hash + Eq>(keys: impl IntoIterator<Item = K>) -> (Vec<u32>, HashMap<K, u32>) {
    let mut numbers = HashMap::new();
    let number = |key| {
        let next = numbers.len() as u32;
        *numbers.entry(key).or_insert(next)
    };
    (keys.into_iter().map(number).collect(), numbers)
}

/// Each row's class code, and the sorted classes that the codes point into.
pub(crate) fn encode_labels<L: Label>(labels: impl IntoIterator<Item = L>) -> (Vec<u32>, Vec<L>) {
    let (mut codes, numbers) = number_keys(labels);
    let mut classes: Vec<(L, u32)> = numbers.into_iter().collect();
    classes.sort_unstable();
    let mut code_of_number = vec![0; classes.len()];
    for (code, (_, number)) in classes.iter().enumerate() {
        code_of_number[*number as usize] = code as u32;
    }
    codes.iter_mut().for_each(|code| *code = code_of_number[*code as usize]);
    (codes, classes.into_iter().map(|(label, _)| label).collect())
}

/// A label's `Debug` text, with a string's quotes and escapes undone.
pub(crate) fn label_name(label: &impl Debug) -> String {
    let text = format!("{label:?}");
    let unquoted = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    let Some(inner) = unquoted('"').or(unquoted('\'')) else { return text };
    let (mut name, mut rest) = (String::new(), inner.chars());
    while let Some(character) = rest.next() {
        name.extend(match character {
            '\\' => rest.next().and_then(|escape| match escape {
                'n' => Some('\n'),
                'r' => Some('\r'),
                't' => Some('\t'),
                '0' => Some('\0'),
                'u' => {
                    let digits: String = rest.by_ref().skip(1).take_while(|&digit| digit != '}').collect();
                    char::from_u32(u32::from_str_radix(&digits, 16).ok()?)
                }
                literal => Some(literal),
            }),
            plain => Some(plain),
        });
    }
    name
}
