"""Everything that is not lesson content: solvers, problems, figures, grading, records and the interface."""
