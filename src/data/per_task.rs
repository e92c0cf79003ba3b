//! Compiling generic code in this crate, and not in each program that calls it.
//!
//! A generic function is compiled by its caller: again on every edit, and at the caller's optimisation level. There
//! are only two tasks, so a function of the task alone can be compiled here for both.

/// `compiled_here!(work as fn(&Rows<T>) -> f64)` is a pointer to `work::<T>` as this crate compiled it.
///
/// `work` is a function that is generic over the task alone, or a closure in brackets that captures nothing. The
/// caller's task must be called `T`.
macro_rules! compiled_here {
    ($function:path as $pointer:ty) => {
        $crate::data::compiled_here!(($function) as $pointer)
    };
    (($function:expr) as $pointer:ty) => {{
        struct Pointer;
        impl $crate::data::PerTask for Pointer {
            type Of<T: $crate::data::Task> = $pointer;
        }
        #[inline(never)]
        fn regression() -> <Pointer as $crate::data::PerTask>::Of<$crate::data::Regression> {
            $function
        }
        #[inline(never)]
        fn classification() -> <Pointer as $crate::data::PerTask>::Of<$crate::data::Classification> {
            $function
        }
        <T as $crate::data::Task>::pick::<Pointer>(regression, classification)
    }};
}

pub(crate) use compiled_here;
