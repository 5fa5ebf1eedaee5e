code: constraints.txt
datasets:
  tiny:
    path: data/tiny.jsonl
    split: {dev: 0.12, gate: 0.15, test: 0.12}
corpora:
  own:
    path: outputs/datasets/tiny/validated/train.parquet
    word2vec: {size: 8, min_count: 2, epochs: 2}
  documents:
    path: data/starter/documents.jsonl
    word2vec: {size: 8, min_count: 2, epochs: 2}
vectors:
  files:
    glove: {path: data/glove.txt}
experiments:
  asgcn:
    model: asgcn
    dataset: tiny
    general: glove
    domain: own
    settings: {hidden: 8, epochs: 3, learning_rate: 0.02}
  cia-crf:
    model: cia-crf
    dataset: tiny
    general: glove
    settings: {hidden: 16, attention: none, dropout: 0.1, epochs: 6, learning_rate: 0.02}
  onepass:
    model: onepass
    dataset: tiny
    settings: &small {encoder: ENCODER, layers: 1, epochs: 3, learning_rate: 0.01, precision: fp32}
analyzers:
  reviews: {extractor: cia-crf, polarity: asgcn, dataset: tiny}
students:
  fast: {teacher: onepass, dataset: tiny, corpora: [documents, own], sentences: 90, settings: *small}
