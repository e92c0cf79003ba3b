//! smartcore's support vector machines. They borrow their rows and parameters, so each is kept in a cell with those.

use self_cell::self_cell;
use smartcore::api::Predictor;
use smartcore::error::Failed;
use smartcore::svm::svc::{MultiClassSVC, SVC, SVCParameters};
use smartcore::svm::svr::{SVR, SVRParameters};

use super::{Matrix, adapt};
use crate::data::{Classification, Regression};
use crate::description::Description;
use crate::model::Adapter;

type SvcParameters = SVCParameters<f64, u32, Matrix, Vec<u32>>;

type Svr<'a> = SVR<'a, f64, Matrix, Vec<f64>>;

enum Svc<'a> {
    TwoClasses(SVC<'a, f64, u32, Matrix, Vec<u32>>),
    MoreClasses(MultiClassSVC<'a, f64, u32, Matrix, Vec<u32>>),
}

self_cell! {
    /// An `SVR` with all that it borrows. It cannot be named outside the crate.
    pub struct OwnedSvr {
        owner: (Matrix, Vec<f64>, SVRParameters<f64>),
        #[covariant]
        dependent: Svr,
    }
}

self_cell! {
    /// An `SVC` or `MultiClassSVC` with all that it borrows. It cannot be named outside the crate.
    pub struct OwnedSvc {
        owner: (Matrix, Vec<u32>, SvcParameters),
        #[covariant]
        dependent: Svc,
    }
}

impl Adapter<Regression, OwnedSvr, Matrix> {
    /// smartcore's `SVR`, from a function that makes its parameters, which cannot be cloned.
    ///
    /// The fitted model keeps a copy of its training rows.
    pub fn smartcore_svr(
        description: impl Into<Description>,
        parameters: impl Fn() -> SVRParameters<f64> + Send + Sync + 'static,
    ) -> Self {
        adapt(description.into(), move |x, y, _| {
            OwnedSvr::try_new((x, y, parameters()), |(x, y, parameters)| SVR::fit(x, y, parameters))
        })
    }
}

impl Adapter<Classification, OwnedSvc, Matrix> {
    /// smartcore's `SVC`, from a function that makes its parameters, which cannot be cloned. With more than two
    /// classes it is `MultiClassSVC`, where a model for each pair of classes votes.
    ///
    /// The fitted model keeps a copy of its training rows. Its kernel cannot cross threads, so add it to a selector
    /// with [`local_candidate`](crate::select::ModelSelector::local_candidate).
    pub fn smartcore_svc(
        description: impl Into<Description>,
        parameters: impl Fn() -> SvcParameters + Send + Sync + 'static,
    ) -> Self {
        adapt(description.into(), move |x, y, _| {
            OwnedSvc::try_new((x, y, parameters()), |(x, y, parameters)| match y.iter().any(|&code| code > 1) {
                true => MultiClassSVC::fit(x, y, parameters).map(Svc::MoreClasses),
                false => SVC::fit(x, y, parameters).map(Svc::TwoClasses),
            })
        })
    }
}

impl Predictor<Matrix, Vec<f64>> for OwnedSvr {
    fn predict(&self, x: &Matrix) -> Result<Vec<f64>, Failed> {
        self.borrow_dependent().predict(x)
    }
}

impl Predictor<Matrix, Vec<u32>> for OwnedSvc {
    fn predict(&self, x: &Matrix) -> Result<Vec<u32>, Failed> {
        let codes = match self.borrow_dependent() {
            Svc::TwoClasses(model) => model.predict(x),
            Svc::MoreClasses(model) => model.predict(x),
        }?;
        Ok(codes.into_iter().map(|code| code as u32).collect())
    }
}
