# `plaudit check` generates each stage's `foreach`, `deps`, `params` and outputs from params.yaml.
# It keeps your own stages, and your changes to a `cmd`. The entries of a stage need equally many
# `deps`, so outputs/checked pads the shorter lists.
vars:
  - corpora: {}  # params.yaml may omit this section
stages:
  check:
    desc: Validate params.yaml, and stop if it has changed the graph.
    cmd: plaudit step check
    deps: ['${code}', params.yaml]
    outs:
      - outputs/checked: {persist: true}  # so that the run cache cannot skip this stage
  ingest:
    foreach: ${datasets}
    do:
      desc: Read a labelled data set and assign its splits.
      cmd: plaudit step ingest ${key}
      deps:
        - ${code}
        - outputs/checked
        - ${item.path}
      params:
        - datasets.${key}
      outs:
        - outputs/datasets/${key}/ingested
  validate:
    foreach:
      starter: {deps: [outputs/datasets/starter/ingested]}
      documents: {deps: [outputs/datasets/documents/ingested]}
      questions: {deps: [outputs/datasets/questions/ingested]}
    do:
      desc: Validate a data set with Great Expectations.
      cmd: plaudit step validate ${key}
      deps:
        - ${code}
        - outputs/checked
        - ${item.deps[0]}
      outs:
        - outputs/datasets/${key}/validated
        - outputs/datasets/${key}/data-docs
  parse:
    foreach:
      starter: {deps: [outputs/datasets/starter/validated]}
    do:
      desc: Add dependency trees to a data set, for the models that read them.
      cmd: plaudit step parse ${key}
      deps:
        - ${code}
        - outputs/checked
        - ${item.deps[0]}
      outs:
        - outputs/datasets/${key}/parsed
  ingest-corpus:
    foreach: ${corpora}
    do:
      desc: Read a corpus of unlabelled reviews.
      cmd: plaudit step ingest-corpus ${key}
      deps:
        - ${code}
        - outputs/checked
        - ${item.path}
      params:
        - corpora.${key}
      outs:
        - outputs/corpora/${key}/ingested
  validate-corpus:
    foreach:
      unlabelled: {deps: [outputs/corpora/unlabelled/ingested]}
    do:
      desc: Validate a corpus with Great Expectations.
      cmd: plaudit step validate-corpus ${key}
      deps:
        - ${code}
        - outputs/checked
        - ${item.deps[0]}
      outs:
        - outputs/corpora/${key}/validated
        - outputs/corpora/${key}/data-docs
  tokenize:
    foreach:
      unlabelled: {deps: [outputs/corpora/unlabelled/validated]}
    do:
      desc: Split a corpus into sentences of tokens.
      cmd: plaudit step tokenize ${key}
      deps:
        - ${code}
        - outputs/checked
        - ${item.deps[0]}
      outs:
        - outputs/corpora/${key}/tokenized
  embed:
    foreach:
      unlabelled: {params: corpora.unlabelled, deps: [outputs/corpora/unlabelled/tokenized]}
    do:
      desc: Train word2vec on a corpus.
      cmd: plaudit step embed ${key}
      deps:
        - ${code}
        - outputs/checked
        - ${item.deps[0]}
      params:
        - ${item.params}
      outs:
        - outputs/vectors/${key}
        - outputs/corpora/${key}/word2vec/neighbours.json
      metrics:
        - outputs/corpora/${key}/word2vec/metrics.json
  vectors:
    foreach:
      en_core_web_lg: {params: vectors.pipelines, deps: []}
    do:
      desc: Import pretrained word vectors from a file or a spaCy pipeline.
      cmd: plaudit step vectors ${key}
      deps:
        - ${code}
        - outputs/checked
      params:
        - ${item.params}
      outs:
        - outputs/vectors/${key}
  import-model:
    foreach: {}
    do:
      desc: Copy the model that an entry continues from.
      cmd: plaudit step import-model ${key}
      deps:
        - ${code}
        - outputs/checked
      params:
        - ${item.params}
      outs:
        - outputs/initial-models/${key}
  train:
    foreach:
      reviews: {params: experiments.reviews, deps: [outputs/datasets/starter/validated, outputs/checked, outputs/checked]}
      linear: {params: experiments.linear, deps: [outputs/datasets/starter/validated, outputs/checked, outputs/checked]}
      dtda: {params: experiments.dtda, deps: [outputs/datasets/starter/parsed, outputs/vectors/en_core_web_lg, outputs/vectors/unlabelled]}
      asgcn: {params: experiments.asgcn, deps: [outputs/datasets/starter/parsed, outputs/vectors/en_core_web_lg, outputs/vectors/unlabelled]}
      cia-crf: {params: experiments.cia-crf, deps: [outputs/datasets/starter/validated, outputs/vectors/en_core_web_lg, outputs/vectors/unlabelled]}
      sliced-gru: {params: experiments.sliced-gru, deps: [outputs/datasets/documents/validated, outputs/vectors/en_core_web_lg, outputs/checked]}
      qa-joint: {params: experiments.qa-joint, deps: [outputs/datasets/questions/validated, outputs/vectors/en_core_web_lg, outputs/checked]}
    do:
      desc: Train an experiment's model.
      cmd: plaudit step train ${key}
      deps:
        - ${code}
        - outputs/checked
        - ${item.deps[0]}
        - ${item.deps[1]}
        - ${item.deps[2]}
      params:
        - ${item.params}
      outs:
        - outputs/models/${key}:
            persist: true
  compose:
    foreach:
      two-step: {deps: [outputs/models/cia-crf, outputs/models/asgcn]}
    do:
      desc: Join an extractor and a polarity model into an analyzer.
      cmd: plaudit step compose ${key}
      deps:
        - ${code}
        - outputs/checked
        - ${item.deps[0]}
        - ${item.deps[1]}
      outs:
        - outputs/models/${key}:
            persist: true
  distil:
    foreach: {}
    do:
      desc: Train a student on a data set and on its teacher's labels for corpora.
      cmd: plaudit step distil ${key}
      deps:
        - ${code}
        - outputs/checked
      params:
        - ${item.params}
      outs:
        - outputs/models/${key}:
            persist: true
  evaluate:
    foreach:
      reviews: {deps: [outputs/models/reviews, outputs/datasets/starter/validated]}
      linear: {deps: [outputs/models/linear, outputs/datasets/starter/validated]}
      dtda: {deps: [outputs/models/dtda, outputs/datasets/starter/validated]}
      asgcn: {deps: [outputs/models/asgcn, outputs/datasets/starter/validated]}
      cia-crf: {deps: [outputs/models/cia-crf, outputs/datasets/starter/validated]}
      sliced-gru: {deps: [outputs/models/sliced-gru, outputs/datasets/documents/validated]}
      qa-joint: {deps: [outputs/models/qa-joint, outputs/datasets/questions/validated]}
      two-step: {deps: [outputs/models/two-step, outputs/datasets/starter/validated]}
    do:
      desc: Score a model on its data set's test split.
      cmd: plaudit step evaluate ${key}
      deps:
        - ${code}
        - outputs/checked
        - ${item.deps[0]}
        - ${item.deps[1]}
      outs:
        - outputs/evaluations/${key}/report.json
        - outputs/evaluations/${key}/report.html
        - outputs/evaluations/${key}/mistakes.jsonl
        - outputs/evaluations/${key}/confusion.png
        - outputs/evaluations/${key}/curves.png
      metrics:
        - outputs/evaluations/${key}/metrics.json
      plots:
        - outputs/evaluations/${key}/confusion.csv:
            template: confusion
            x: predicted
            y: actual
        - outputs/evaluations/${key}/loss.csv:
            x: epoch
            y: loss
        - outputs/evaluations/${key}/development.csv:
            x: epoch
            y: score
  register:
    foreach:
      reviews: {deps: [outputs/models/reviews, outputs/evaluations/reviews/report.json, outputs/datasets/starter/validated]}
      linear: {deps: [outputs/models/linear, outputs/evaluations/linear/report.json, outputs/datasets/starter/validated]}
      dtda: {deps: [outputs/models/dtda, outputs/evaluations/dtda/report.json, outputs/datasets/starter/validated]}
      asgcn: {deps: [outputs/models/asgcn, outputs/evaluations/asgcn/report.json, outputs/datasets/starter/validated]}
      cia-crf: {deps: [outputs/models/cia-crf, outputs/evaluations/cia-crf/report.json, outputs/datasets/starter/validated]}
      sliced-gru: {deps: [outputs/models/sliced-gru, outputs/evaluations/sliced-gru/report.json, outputs/datasets/documents/validated]}
      qa-joint: {deps: [outputs/models/qa-joint, outputs/evaluations/qa-joint/report.json, outputs/datasets/questions/validated]}
      two-step: {deps: [outputs/models/two-step, outputs/evaluations/two-step/report.json, outputs/datasets/starter/validated]}
    do:
      desc: Log a model to MLflow and add it to the registry.
      cmd: plaudit step register ${key}
      deps:
        - ${code}
        - outputs/checked
        - ${item.deps[0]}
        - ${item.deps[1]}
        - ${item.deps[2]}
      outs:
        - outputs/registered/${key}
