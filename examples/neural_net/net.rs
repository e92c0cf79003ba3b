//! A small neural network: one hidden layer, trained by stochastic gradient descent. It stands in for one of burn or candle.

use heldout::model::State;
use heldout::ndarray::{Array1, Array2, ArrayView2, Axis};
use heldout::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

const EPOCHS: usize = 40;
const BATCH: usize = 16;

/// What the fitted network is saved under. It changes whenever `FittedNet` does.
pub const SAVED_AS: &str = "Net 1";

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Activation {
    Tanh,
    /// With this slope below zero.
    Leaky(f64),
}

pub struct Net {
    pub width: usize,
    pub rate: f64,
    pub decay: f64,
    pub activation: Activation,
}

#[derive(Serialize, Deserialize)]
pub struct FittedNet {
    activation: Activation,
    hidden: Layer,
    output: Layer,
}

#[derive(Serialize, Deserialize)]
struct Layer {
    weights: Array2<f64>,
    biases: Array1<f64>,
}

impl Model<Classification> for Net {
    type Fitted = FittedNet;

    /// A journal knows a candidate by this. So it has every setting, and a version that changes with the code.
    fn describe(&self) -> Description {
        let net = Description::new("Net").with("width", self.width).with("rate", self.rate).with("decay", self.decay);
        match self.activation {
            Activation::Tanh => net.with("activation", "tanh"),
            Activation::Leaky(leak) => net.with("activation", "leaky").with("leak", leak),
        }
        .with_version("1")
    }

    fn fit(&self, rows: &Rows<Classification>) -> heldout::Result<FittedNet> {
        let (x, mut random) = (rows.x()?, Xoshiro256PlusPlus::seed_from_u64(rows.seed()));
        let mut net = FittedNet {
            activation: self.activation,
            hidden: Layer::new(x.ncols(), self.width, &mut random),
            output: Layer::new(self.width, rows.schema().classes().len(), &mut random),
        };
        let mut order = Vec::from_iter(0..rows.len());
        for _ in 0..rows.iterations(EPOCHS) {
            order.shuffle(&mut random);
            for batch in order.chunks(BATCH) {
                let x = x.select(Axis(0), batch);
                let (hidden, mut errors) = net.forward(x.view());
                batch.iter().enumerate().for_each(|(at, &row)| errors[[at, rows.y()[row] as usize]] -= 1.0);
                let back = errors.dot(&net.output.weights.t()) * hidden.mapv(|value| self.activation.slope_at(value));
                net.output.descend(hidden.view(), &errors, self);
                net.hidden.descend(x.view(), &back, self);
            }
        }
        Ok(net)
    }
}

impl Predictor<Classification> for FittedNet {
    /// If the descent diverged, these are NaN. The candidate then fails, and the search steers away from it.
    fn predict(&self, inputs: &Inputs) -> heldout::Result<Predictions<Classification>> {
        Ok(Predictions::from_probabilities(self.forward(inputs.x()?).1))
    }

    fn saved(&self) -> Option<State> {
        Some(State::new(SAVED_AS, self))
    }
}

impl FittedNet {
    /// The hidden values, and the probabilities.
    fn forward(&self, x: ArrayView2<f64>) -> (Array2<f64>, Array2<f64>) {
        let hidden = self.hidden.apply(x).mapv(|value| self.activation.apply(value));
        let mut output = self.output.apply(hidden.view());
        for mut row in output.rows_mut() {
            let largest = row.fold(f64::MIN, |largest, &value| largest.max(value));
            row.mapv_inplace(|value| (value - largest).exp());
            row /= row.sum();
        }
        (hidden, output)
    }
}

impl Layer {
    fn new(inputs: usize, outputs: usize, random: &mut Xoshiro256PlusPlus) -> Self {
        let weights = Array2::from_shape_simple_fn((inputs, outputs), || random.random_range(-1.0..1.0));
        Self { weights: weights / (inputs as f64).sqrt(), biases: Array1::zeros(outputs) }
    }

    fn apply(&self, x: ArrayView2<f64>) -> Array2<f64> {
        x.dot(&self.weights) + &self.biases
    }

    fn descend(&mut self, x: ArrayView2<f64>, errors: &Array2<f64>, settings: &Net) {
        let step = settings.rate / x.nrows() as f64;
        self.weights *= 1.0 - settings.rate * settings.decay;
        self.weights.scaled_add(-step, &x.t().dot(errors));
        self.biases.scaled_add(-step, &errors.sum_axis(Axis(0)));
    }
}

impl Activation {
    fn apply(self, value: f64) -> f64 {
        match self {
            Self::Tanh => value.tanh(),
            Self::Leaky(leak) => value.max(leak * value),
        }
    }

    /// The derivative, where the activation came to `output`.
    fn slope_at(self, output: f64) -> f64 {
        match self {
            Self::Tanh => 1.0 - output * output,
            Self::Leaky(leak) if output <= 0.0 => leak,
            Self::Leaky(_) => 1.0,
        }
    }
}
