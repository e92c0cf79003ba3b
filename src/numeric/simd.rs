//! Plain loops, compiled for the widest vectors that the processor has.

use pulp::{Arch, Simd, WithSimd};

/// Runs `work`, which must be `#[inline(always)]`, as must the functions that it calls.
///
/// The `FnOnce` bound keeps the closure inlined. Given straight to `dispatch`, one that only borrows is called
/// through a shim, and silently gets the baseline instructions.
#[inline(always)]
pub(crate) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    Arch::new().dispatch(work)
}

/// Asks for memory ahead of its use, on processors that `pulp` can ask.
#[derive(Clone, Copy)]
pub(crate) struct Prefetcher(#[cfg(target_arch = "x86_64")] Option<pulp::x86::V1>);

impl Prefetcher {
    #[inline(always)]
    pub fn new() -> Self {
        Self(
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V1::try_new(),
        )
    }

    /// A `position` past the end does no harm.
    #[inline(always)]
    #[cfg_attr(
        not(target_arch = "x86_64"),
        expect(unused_variables, reason = "there is no instruction to give them to")
    )]
    pub fn fetch<V>(self, values: &[V], position: usize) {
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = self.0 {
            simd.sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(values.as_ptr().wrapping_add(position).cast());
        }
    }
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    struct Dot<'a>(&'a [f64], &'a [f64]);
    impl WithSimd for Dot<'_> {
        type Output = f64;

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> f64 {
            let ((a, a_rest), (b, b_rest)) = (S::as_simd_f64s(self.0), S::as_simd_f64s(self.1));
            let ((a_fours, a_odd), (b_fours, b_odd)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
            let mut sums = [simd.splat_f64s(0.0); 4];
            for (a, b) in a_fours.iter().zip(b_fours) {
                for lane in 0..4 {
                    sums[lane] = simd.mul_add_e_f64s(a[lane], b[lane], sums[lane]);
                }
            }
            for (a, b) in a_odd.iter().zip(b_odd) {
                sums[0] = simd.mul_add_e_f64s(*a, *b, sums[0]);
            }
            sums[1] = simd.mul_add_e_f64s(simd.partial_load_f64s(a_rest), simd.partial_load_f64s(b_rest), sums[1]);
            simd.reduce_sum_f64s(simd.add_f64s(simd.add_f64s(sums[0], sums[1]), simd.add_f64s(sums[2], sums[3])))
        }
    }
    let len = a.len().min(b.len());
    Arch::new().dispatch(Dot(&a[..len], &b[..len]))
}

/// `sums += factor × values`.
pub(crate) fn add_multiple(sums: &mut [f64], factor: f64, values: &[f64]) {
    struct AddMultiple<'a>(&'a mut [f64], f64, &'a [f64]);
    impl WithSimd for AddMultiple<'_> {
        type Output = ();

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) {
            let ((sums, sums_rest), (values, values_rest)) = (S::as_mut_simd_f64s(self.0), S::as_simd_f64s(self.2));
            let factor = simd.splat_f64s(self.1);
            for (sum, value) in sums.iter_mut().zip(values) {
                *sum = simd.mul_add_e_f64s(factor, *value, *sum);
            }
            let rest =
                simd.mul_add_e_f64s(factor, simd.partial_load_f64s(values_rest), simd.partial_load_f64s(sums_rest));
            simd.partial_store_f64s(sums_rest, rest);
        }
    }
    let len = sums.len().min(values.len());
    Arch::new().dispatch(AddMultiple(&mut sums[..len], factor, &values[..len]));
}
