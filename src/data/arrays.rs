//! The array types that a dataset accepts.

use ndarray::{Array, Array1, Array2, ArrayBase, ArrayView, Data, Dimension, Ix1, Ix2};

/// `f64` or `f32`.
pub trait Float: Copy + Into<f64> + 'static {
    /// The array as `f64` in row-major order, moved if it is that already.
    #[doc(hidden)]
    fn widen<S: Data<Elem = Self>, D: Dimension>(array: ArrayBase<S, D>) -> Array<f64, D>;

    /// The same view, if it is of `f64` already.
    #[doc(hidden)]
    fn already_wide<D: Dimension>(_view: ArrayView<'_, Self, D>) -> Option<ArrayView<'_, f64, D>> {
        None
    }
}

impl Float for f64 {
    fn widen<S: Data<Elem = f64>, D: Dimension>(array: ArrayBase<S, D>) -> Array<f64, D> {
        if array.is_standard_layout() { array.into_owned() } else { array.as_standard_layout().into_owned() }
    }

    fn already_wide<D: Dimension>(view: ArrayView<'_, f64, D>) -> Option<ArrayView<'_, f64, D>> {
        Some(view)
    }
}

impl Float for f32 {
    fn widen<S: Data<Elem = f32>, D: Dimension>(array: ArrayBase<S, D>) -> Array<f64, D> {
        f64::widen(array.mapv(f64::from))
    }
}

/// A matrix of rows × columns: an array, a view or a reference, of `f64` or `f32`, in any layout.
///
/// An owned row-major `Array2<f64>` is moved. Anything else is copied once.
pub trait IntoFeatures {
    #[doc(hidden)]
    const ALLOWS_MISSING: bool = false;

    #[doc(hidden)]
    fn into_features(self) -> Array2<f64>;
}

impl<F: Float, S: Data<Elem = F>> IntoFeatures for ArrayBase<S, Ix2, F> {
    fn into_features(self) -> Array2<f64> {
        F::widen(self)
    }
}

impl<F: Float, S: Data<Elem = F>> IntoFeatures for &ArrayBase<S, Ix2, F> {
    fn into_features(self) -> Array2<f64> {
        F::widen(self.view())
    }
}

/// Features in which NaN marks a missing value. Without this wrapper, NaN is an error.
///
/// ```
/// use heldout::{data::AllowMissing, ndarray::array, prelude::*};
///
/// let x = array![[1.0], [f64::NAN]];
/// assert!(Dataset::regression(&x, vec![1.0, 2.0]).is_err());
/// assert!(Dataset::regression(AllowMissing(x), vec![1.0, 2.0]).is_ok());
/// ```
#[derive(Debug, Clone)]
pub struct AllowMissing<X>(pub X);

impl<X: IntoFeatures> IntoFeatures for AllowMissing<X> {
    const ALLOWS_MISSING: bool = true;

    fn into_features(self) -> Array2<f64> {
        self.0.into_features()
    }
}

/// One number per row: an array, a view, a `Vec` or a slice, of `f64` or `f32`.
pub trait IntoValues {
    #[doc(hidden)]
    fn into_values(self) -> Vec<f64>;
}

impl<F: Float, S: Data<Elem = F>> IntoValues for ArrayBase<S, Ix1, F> {
    fn into_values(self) -> Vec<f64> {
        let len = self.len();
        let (mut values, start) = F::widen(self).into_raw_vec_and_offset();
        values.drain(..start.unwrap_or(0));
        values.truncate(len);
        values
    }
}

impl<F: Float, S: Data<Elem = F>> IntoValues for &ArrayBase<S, Ix1, F> {
    fn into_values(self) -> Vec<f64> {
        self.view().into_values()
    }
}

impl<F: Float> IntoValues for Vec<F> {
    fn into_values(self) -> Vec<f64> {
        Array1::from(self).into_values()
    }
}

impl<F: Float> IntoValues for &[F] {
    fn into_values(self) -> Vec<f64> {
        ndarray::aview1(self).into_values()
    }
}
