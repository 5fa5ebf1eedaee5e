# `plaudit check` validates this file. Plaudit's docs/settings.md describes each setting.

# The version of this project's layout. Do not change it.
format: 1

# A change to this path reruns every stage.
code: src/plaudit

# Labelled data. A path is a file, a directory, an s3:// URI, or an HTTPS URL with `sha256`.
datasets:
  starter:
    path: data/starter/english.jsonl
    split: {dev: 0.12, gate: 0.1, test: 0.1}
  documents:
    path: data/starter/documents.jsonl
  questions:
    path: data/starter/questions.jsonl

# Unlabelled reviews for word2vec. This corpus is only the starter's training text. To use real
# reviews, put the Yelp and Amazon dumps in one directory, and replace its line with
#   unlabelled: {path: data/dumps}
corpora:
  unlabelled: {path: outputs/datasets/starter/validated/train.parquet, word2vec: {size: 25, min_count: 2, epochs: 10}}

# Pretrained word vectors. For a file, add  files: {glove: {path: data/glove.840B.300d.txt}}
vectors:
  pipelines: [en_core_web_lg]

# `general` and `domain` name entries of `vectors` or `corpora`. To continue from a model, add
# `from: starter`, a model directory, or a URI such as models:/reviews@champion.
experiments:
  # Plaudit's own model. `plaudit analyze` uses `reviews` by default.
  reviews:
    model: onepass
    dataset: starter
  linear:
    model: linear
    dataset: starter
    settings: {window: 4}
  dtda:
    model: dtda
    dataset: starter
    general: en_core_web_lg
    domain: unlabelled
    settings: {epochs: 5}
  asgcn:
    model: asgcn
    dataset: starter
    general: en_core_web_lg
    domain: unlabelled
    settings: {epochs: 8}
  cia-crf:
    model: cia-crf
    dataset: starter
    general: en_core_web_lg
    domain: unlabelled
    settings: {epochs: 6}
  sliced-gru:
    model: sliced-gru
    dataset: documents
    general: en_core_web_lg
    settings: {batch_size: 16, patience: 5}
  qa-joint:
    model: qa-joint
    dataset: questions
    general: en_core_web_lg
    settings: {batch_size: 16, patience: 5}

# An extractor and a polarity model, joined into one model.
analyzers:
  two-step: {extractor: cia-crf, polarity: asgcn, dataset: starter}

# To distil a faster model from a onepass experiment, with real reviews under `corpora`, add
# students:
#   fast: {teacher: reviews, dataset: starter, corpora: [unlabelled]}

# What `plaudit promote` requires of a version. `dvc repro` promotes nothing.
promotion:
  floors: {accuracy: 0.6, macro_f1: 0.5, span_f1: 0.6, pair_f1: 0.4}
  tolerance: 0.05
