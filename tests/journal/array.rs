use heldout::error::JournalError;
use heldout::prelude::*;
use heldout::select::ArrayTask;
use heldout::{Error, Result};
use tempfile::tempdir;

use crate::search::probe::{Together, everything, line, logged, slopes, tenths};

#[test]
fn tasks_share_the_fits_and_the_merge_does_only_what_is_missing() -> Result<()> {
    let (folder, (candidates, log)) = (tempdir().unwrap(), logged(tenths(8)));
    let alone = ModelSelector::new(MeanSquaredError).candidates(candidates).candidates(Together(slopes([0.95, 1.05])));
    let shared = alone.clone().journal(folder.path());
    for index in [3, 0, 1] {
        shared.run_task(line(100), ArrayTask::new(index, 4)?)?;
        assert_eq!(log.lock().unwrap().drain(..).count(), 10);
    }
    let (merged, test) = shared.run(line(100))?;
    assert_eq!(log.lock().unwrap().len(), 10 + usize::from(merged.best().position() < 8));
    let (expected, same_test) = alone.run(line(100))?;
    assert_eq!(everything(&merged), everything(&expected));
    assert_eq!(test.evaluate(&merged)?.score(), same_test.evaluate(&expected)?.score());
    Ok(())
}

#[test]
fn a_task_on_other_data_is_refused() -> Result<()> {
    let folder = tempdir().unwrap();
    let selector = ModelSelector::new(MeanSquaredError).candidate(Constant).journal(folder.path());
    selector.select_task(&line(100), ArrayTask::new(0, 2)?)?;
    let refusal = selector.select_task(&line(101), ArrayTask::new(1, 2)?);
    assert!(matches!(refusal, Err(Error::Journal(JournalError::OtherRun { what: "data", .. }))));
    selector.select(&line(100)).map(drop)
}

#[test]
fn a_task_that_cannot_work_is_refused() -> Result<()> {
    assert_eq!(ArrayTask::new(4, 4).unwrap_err().to_string(), "there is no task 4 among 4; indices start at 0");
    let (folder, task) = (tempdir().unwrap(), ArrayTask::new(0, 1)?);
    let selector = ModelSelector::new(MeanSquaredError).candidate(Constant);
    assert!(matches!(selector.select_task(&line(20), task), Err(Error::Journal(JournalError::TaskNeedsJournal))));
    let racing = selector.journal(folder.path()).racing(Racing::new());
    assert!(matches!(racing.select_task(&line(20), task), Err(Error::Journal(JournalError::TaskCannotDrop))));
    Ok(())
}

#[test]
#[cfg(unix)]
fn the_submit_script_takes_job_ids_with_or_without_a_cluster() {
    let folder = tempfile::tempdir().unwrap();
    // A function, exported to the script, stands in for Slurm.
    let script = r#"
        sbatch() {
            case "$*" in
                *--array=*) echo "41$CLUSTER" ;;
                *"--dependency=afterany:41 "*) echo "42$CLUSTER" ;;
                *) return 1 ;;
            esac
        }
        export -f sbatch
        examples/job_array/submit.sh program "$0"
    "#;
    for cluster in ["", ";east"] {
        let mut bash = std::process::Command::new("bash");
        let output = bash.args(["-c", script]).arg(folder.path()).env("CLUSTER", cluster).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), "41 42\n", "{output:?}");
    }
}
