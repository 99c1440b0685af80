"""The pipelines, the dataset's rows and publishing."""
