//! Three students prepare for an exam from the same practice questions.
//!
//! One always gives the average answer, one learns the answers by heart, and one keeps some questions aside to check
//! how much of the pattern to trust. Only the last does well on questions that none of them has seen.
//!
//! `cargo run --release --example three_students`

use heldout::ndarray::Array2;
use heldout::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Each question is a number. Its answer follows a curve, give or take some luck that nobody can learn.
pub fn questions() -> heldout::Result<Dataset<Regression>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let questions = Array2::from_shape_simple_fn((400, 1), || 10.0 * random.random::<f64>());
    let answer = |question: &f64| 20.0 + 2.0 * (question - 4.0).powi(2) + 30.0 * (random.random::<f64>() - 0.5);
    let answers: Vec<f64> = questions.iter().map(answer).collect();
    Dataset::regression(questions, answers)
}

/// The three ways to prepare, as candidates.
pub fn students() -> ModelSelector<'static, Regression> {
    ModelSelector::new(RootMeanSquaredError)
        // The guesser.
        .candidate(Constant)
        // The memoriser repeats the answer to the most similar practice question.
        .candidate(Knn::new(1))
        // The checker tries several curves, and keeps the one that does best on the questions set aside.
        .candidates(Polynomial::degrees(1..=4))
}

fn main() -> heldout::Result<()> {
    let (practice, exam) = students().run(questions()?)?;
    println!("{practice}\n");

    let verdicts = practice.verdicts()?;
    for (student, model) in [("guesser", "Constant"), ("memoriser", "Knn"), ("checker", "Polynomial")] {
        let mut rows = practice.ranking().iter().zip(&verdicts);
        if let Some((row, verdict)) = rows.find(|(row, _)| row.description().model() == model) {
            let (seen, unseen) = (row.training_score_by(RootMeanSquaredError)?, row.validation_score());
            println!("The {student} {verdict}: off by {seen:.1} on questions practised, and {unseen:.1} on new ones.");
        }
    }

    println!("\n{}", exam.evaluate(&practice)?);
    Ok(())
}
