//! A complexity is only ever set against one on its own scale.

use heldout::Result;
use heldout::ndarray::Array2;
use heldout::prelude::*;

use super::{numbers, signal};

fn names(selection: &Selection<'_, Regression>) -> Vec<String> {
    selection.ranking().iter().map(|row| row.name().to_owned()).collect()
}

#[test]
fn tied_trees_rank_by_their_penalty_in_any_unit() -> Result<()> {
    for unit in [1e-30, 1.0, 1e30] {
        // One split fits exactly, and no penalty here prunes it.
        let x = Array2::from_shape_fn((40, 1), |(row, _)| (row % 2) as f64);
        let data = Dataset::regression(&x, x.column(0).mapv(|x| x * unit))?;
        let penalties = [1e-6, 0.0, 1e-3, 1e-9].map(|share| share * unit * unit);
        let selection = ModelSelector::new(MeanSquaredError).candidates(Tree::penalties(penalties)).select(&data)?;
        assert_eq!(Vec::from_iter(selection.ranking().iter().map(|row| row.position())), [2, 0, 3, 1], "{unit}");
    }
    Ok(())
}

#[test]
fn a_tree_is_simpler_only_if_it_is_no_freer_in_any_way() {
    let is_simpler =
        |a: Tree, b: Tree| Model::<Regression>::describe(&a).is_simpler_than(&Model::<Regression>::describe(&b));
    let (shallow, pruned, leafy) = (Tree::new().max_depth(2), Tree::new().penalty(1e12), Tree::new().min_leaf_size(50));
    for limited in [shallow, pruned, leafy] {
        assert!(is_simpler(limited, Tree::new()) && !is_simpler(Tree::new(), limited));
        assert!([shallow, pruned, leafy].iter().all(|&other| !is_simpler(limited, other)));
    }
    assert!(is_simpler(shallow.min_leaf_size(9), shallow.min_leaf_size(8)));
    assert!(!is_simpler(shallow.min_leaf_size(2), Tree::new().max_depth(3).min_leaf_size(50)));
}

#[test]
fn each_scale_has_its_own_curve() -> Result<()> {
    let selector = ModelSelector::new(MeanSquaredError)
        .candidates(Tree::depths([4, 1, 2]))
        .candidates(Tree::penalties([0.1, 0.0, 1.0]));
    let selector = selector.candidates(Ridge::penalties([0.1, 10.0])).candidates(Ridge::path());
    let selection = selector.candidates(Ridge::penalties([1.0, 2.0, 3.0]).unscaled()).select(&numbers(100))?;
    let curves = selection.validation_curves();
    let names = |curve: usize| Vec::from_iter(curves[curve].points.iter().map(|point| &*point.name));
    assert_eq!(names(0), ["Tree(max_depth=1)", "Tree(max_depth=2)", "Tree(max_depth=4)", "Tree"]);
    assert_eq!(names(1), ["Tree(penalty=1)", "Tree(penalty=0.1)", "Tree"]);
    assert_eq!(Vec::from_iter(curves[2..].iter().map(|curve| curve.points.len())), [2, 3, 50]);
    Ok(())
}

#[test]
fn the_one_standard_error_rule_does_not_depend_on_the_unit_of_the_target() -> Result<()> {
    let (x, y) = signal(80);
    let chosen = |unit: f64| -> Result<usize> {
        let data = Dataset::regression(&x, Vec::from_iter(y.iter().map(|y| y * unit)))?;
        let selector = ModelSelector::new(MeanSquaredError).candidates(Lasso::path());
        let selection = selector.candidates(Lasso::penalties([0.07 * unit, 0.11 * unit])).select(&data)?;
        let simplest = selection.choose_within_one_standard_error()?;
        assert!(
            simplest.best().description().is_simpler_than(selection.best().description()),
            "{:?}",
            names(&selection)
        );
        Ok(simplest.best().position())
    };
    assert_eq!([chosen(1e-6)?, chosen(1e6)?], [chosen(1.0)?; 2]);
    Ok(())
}

#[test]
fn an_own_model_is_judged_alike_whatever_its_name() {
    let printed = |name: &'static str| {
        let memory = heldout::model::FnModel::regression(
            name,
            |rows| Ok(std::collections::BTreeMap::from_iter(rows.ids().iter().copied().zip(rows.y().to_vec()))),
            |known, inputs| {
                let guess = |(id, x): (&usize, &f64)| known.get(id).copied().unwrap_or(*x);
                Ok(inputs.ids()?.iter().zip(inputs.x()?.column(0)).map(guess).collect())
            },
        );
        let selection = ModelSelector::new(MeanSquaredError).candidate(memory).select(&super::numbers(500)).unwrap();
        selection.to_string().replace(name, "Memoriser")
    };
    assert_eq!(printed("Boosting"), printed("Roosting"));
}
