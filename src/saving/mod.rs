//! Saving and loading a [`FittedModel`].
//!
//! The `Stored` types are the format, which `docs/formats.md` describes; those of each model are beside it. A change
//! to any of them needs a new format number. Each `restore` checks all that prediction takes for granted.

mod document;
mod envelope;
mod labels;
mod loader;
mod parts;

pub use labels::PredictedBy;
pub use loader::Loader;

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::data::Task;
use crate::disk::replace_file;
use crate::error::{Result, SaveError};
use crate::model::FittedModel;
use document::Document;

impl<T: Task, L: Serialize, K> FittedModel<'_, T, L, K> {
    /// Saves the model with its preprocessing, columns and labels, for [`load`](FittedModel::load), and with the
    /// summary that a [`check`](Self::check) needs.
    ///
    /// It writes a new file beside `path`, flushes it and renames it, so the path never holds half a model. A replaced file
    /// keeps its permissions. A symbolic link is replaced, and not followed. A killed save leaves a `.heldout-draft-*` file,
    /// which a later save into that folder removes.
    ///
    /// A k-NN model's file **holds its training rows**, after preprocessing, and so does that of a blend with a k-NN
    /// member. Other built-in models hold no rows, but do hold category levels and single values such as medians and the
    /// means of leaves. The summary adds each level's count, and about 20 cuts between each numeric column's values.
    /// The [appendix](crate::guide::formats) has the format.
    ///
    /// ```
    /// use heldout::{model::FittedModel, prelude::*};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("penguins.model");
    /// let (data, _) = Csv::open("examples/data/penguins.csv")?.keep(["island", "body_mass_g"]).classification("species")?;
    /// let selection = ModelSelector::new(Accuracy).candidates(Tree::depths(1..=3)).select(&data)?;
    /// selection.model().save(&path)?;
    ///
    /// let model = FittedModel::<Classification, String>::load(&path)?;
    /// assert_eq!(model.predict_record([("island", "Biscoe"), ("body_mass_g", "5500")])?, "Gentoo");
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a model or step of your own does not [say what to save](crate::model::Predictor::saved), a label cannot be
    /// written, or the file cannot. The limits are 4 GiB, and 64 wrappers inside one another.
    #[doc(alias("pickle", "dump", "serialize"))]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, bytes) = (path.as_ref(), self.to_bytes()?);
        Ok(replace_file(path, &bytes).map_err(|cause| SaveError::Io { path: path.to_owned(), cause: cause.into() })?)
    }

    /// What [`save`](Self::save) would write.
    ///
    /// # Errors
    /// As [`save`](Self::save).
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(envelope::seal(&Document::of(self)?)?)
    }
}

impl<T: Task, L: PredictedBy<T> + DeserializeOwned> FittedModel<'static, T, L> {
    /// Loads a model that was [saved](Self::save), as `FittedModel::<Regression>::load(path)` or
    /// `FittedModel::<Classification, String>::load(path)`. One that has a model or step of your own takes a [`Loader`].
    ///
    /// Any label type that reads the saved labels will do: `String` for `&str`, a wider integer, or your enum. With the same
    /// release and kind of processor it predicts the same bits as the saved model. Otherwise the two agree to rounding.
    ///
    /// Loading runs no code from the file, and checks it so that prediction cannot panic or loop. The checksums catch
    /// accidents only: whoever can write the file can change what it predicts.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, is in a newer format, or holds another task or type of label.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Loader::new().load(path)
    }

    /// Loads a model from the content of its file, such as `include_bytes!` gives.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Loader::new().load_bytes(bytes)
    }
}
