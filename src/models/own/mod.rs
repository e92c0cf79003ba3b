//! Routes for models that this crate did not write: closures, other libraries, and models bound to one thread.

#[cfg(any(feature = "linfa", feature = "smartcore"))]
mod adapter;
mod exposed;
mod fn_model;
mod id_model;
#[cfg(feature = "linfa")]
mod linfa;
#[cfg(feature = "smartcore")]
mod smartcore;
mod thread_bound;

#[cfg(any(feature = "linfa", feature = "smartcore"))]
pub use adapter::{Adapter, FittedAdapter};
pub use exposed::Exposed;
pub use fn_model::{FittedFnModel, FnModel};
pub use id_model::{FittedIdModel, IdModel};

#[cfg(feature = "serde")]
pub(crate) use exposed::restored_closure;
pub(crate) use thread_bound::ThreadBound;
