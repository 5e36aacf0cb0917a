"""The pages of a graded class: the teacher's, and each student's feedback."""
