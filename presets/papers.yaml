# The five papers' models and our own, on public corpora. docs/settings.md describes each setting.

# The version of this project's layout. Leave it as it is.
format: 1

# A change to this path reruns every stage.
code: constraints.txt

parser: en_core_web_sm

datasets:
  rest14:
    path: data
    train: semeval2014/Restaurants_Train_v2.xml
    test: semeval2014/Restaurants_Test_Gold.xml
    robustness: arts/rest_test_enriched.json
    split: {gate: 0}
  lap14:
    path: data
    train: semeval2014/Laptop_Train_v2.xml
    test: semeval2014/Laptops_Test_Gold.xml
    robustness: arts/laptop_test_enriched.json
    split: {gate: 0}
  # These two files never change, so their review ids choose the development split.
  rest15:
    path: data/semeval2015
    train: ABSA-15_Restaurants_Train_Final.xml
    test: ABSA15_Restaurants_Test.xml
    split: {gate: 0, group_key: first_id}
  rest16:
    path: data/semeval2016
    train: ABSA16_Restaurants_Train_SB1_v2.xml
    test: EN_REST_SB1_TEST.xml.gold
    split: {gate: 0, group_key: first_id}
  # ASGCN's authors count the aspects of 2015 and 2016 in their own way, so it gets their files.
  rest15-raw:
    path: data/asgcn/semeval15
    train: restaurant_train.raw
    test: restaurant_test.raw
    split: {gate: 0}
  rest16-raw:
    path: data/asgcn/semeval16
    train: restaurant_train.raw
    test: restaurant_test.raw
    split: {gate: 0}
  twitter:
    path: data/asgcn/acl-14-short-data
    train: train.raw
    test: test.raw
    split: {gate: 0}
  phone:
    path: data/chinese_aspect
    train: phone.train.txt
    test: phone.test.txt
    split: {gate: 0}
  camera:
    path: data/chinese_aspect
    train: camera.train.txt
    test: camera.test.txt
    split: {gate: 0}
  car:
    path: data/chinese_aspect
    train: car.train.txt
    test: car.test.txt
    split: {gate: 0}
  notebook:
    path: data/chinese_aspect
    train: notebook.train.txt
    test: notebook.test.txt
    split: {gate: 0}
  # One model learns from both 2014 training sets and the starter data.
  # benchmarks/accuracy.py scores it on each test set.
  semeval14:
    path: data
    train: [semeval2014/Restaurants_Train_v2.xml, semeval2014/Laptop_Train_v2.xml]
    extra: starter/english.jsonl
    test: [semeval2014/Restaurants_Test_Gold.xml, semeval2014/Laptops_Test_Gold.xml]
    split: {gate: 0}
  starter:
    path: data/starter/english.jsonl
    split: {gate: 0, test: 0}
  starter-zh:
    path: data/starter/chinese.jsonl
    split: {gate: 0, test: 0.12}
  mams:
    path: data/mams_atsa
    train: train.xml
    dev: val.xml
    test: test.xml
    split: {gate: 0}
  imdb:
    path: data/imdb
    train: aclImdb_labeled.tar.gz
    test: aclImdb_labeled.tar.gz
    split: {dev: 0.1, gate: 0}
  hotel:
    path: data/chnsenticorp/ChnSentiCorp_htl_all.csv
    split: {dev: 0.08, gate: 0, test: 0.2}
  # The paper's auxiliary reviews are not public. Reviews of shampoo, clothes and tablets replace them.
  beauty:
    path: data
    train: qasc/Beauty_domain.txt
    auxiliary: {path: chinese_shopping/online_shopping_10_cats.csv.gz, where: {cat: 洗发水}}
    split: {dev: 0.1, gate: 0, test: 0.2}
  shoe:
    path: data
    train: qasc/Shoe_domain.txt
    auxiliary:
      path: chinese_shopping/online_shopping_10_cats.csv.gz
      where: {cat: 衣服}
      keep_label_conflicts: true  # as published, a few texts have both labels
    split: {dev: 0.1, gate: 0, test: 0.2}
  electronic:
    path: data
    train: qasc/Electronic_domain.txt
    auxiliary: {path: chinese_shopping/online_shopping_10_cats.csv.gz, where: {cat: 平板}}
    split: {dev: 0.1, gate: 0, test: 0.2}
  # Corpora with opinions
  aste-rest14:
    path: data/aste_v2/14res
    train: train_triplets.txt
    dev: dev_triplets.txt
    test: test_triplets.txt
    split: {gate: 0}
  aste-lap14:
    path: data/aste_v2/14lap
    train: train_triplets.txt
    dev: dev_triplets.txt
    test: test_triplets.txt
    split: {gate: 0}
  aste-rest15:
    path: data/aste_v2/15res
    train: train_triplets.txt
    dev: dev_triplets.txt
    test: test_triplets.txt
    split: {gate: 0}
  aste-rest16:
    path: data/aste_v2/16res
    train: train_triplets.txt
    dev: dev_triplets.txt
    test: test_triplets.txt
    split: {gate: 0}
  asqp-rest15:
    path: data/asqp/rest15
    train: train.txt
    dev: dev.txt
    test: test.txt
    split: {gate: 0}
  asqp-rest16:
    path: data/asqp/rest16
    train: train.txt
    dev: dev.txt
    test: test.txt
    split: {gate: 0}
  dmaste:
    path: data/dmaste
    train: [electronics/train.txt, home/train.txt, fashion/train.txt, beauty/train.txt]
    dev: [electronics/dev.txt, home/dev.txt, fashion/dev.txt, beauty/dev.txt]
    test: [electronics/test.txt, home/test.txt, fashion/test.txt, beauty/test.txt]
    split: {gate: 0}
  roast:
    path: data/roast
    train: [amazon_ff/train.txt, coursera/train.txt, hotels/train.txt, phones_eng/train.txt]
    dev: [amazon_ff/dev.txt, coursera/dev.txt, hotels/dev.txt, phones_eng/dev.txt]
    test: [amazon_ff/test.txt, coursera/test.txt, hotels/test.txt, phones_eng/test.txt]
    split: {gate: 0}

corpora:
  yelp: {path: data/yelp}
  amazon: {path: data/amazon}
  shopping: {path: data/chinese_shopping/online_shopping_10_cats.csv.gz}
  # The whole file's phone reviews hold test sentences of `phone`.
  tablets:
    path: data/chinese_shopping/online_shopping_10_cats.csv.gz
    where: {cat: 平板}
    word2vec: {min_count: 3, epochs: 15}
  imdb: {path: outputs/datasets/imdb/validated/train.parquet}
  hotel:
    path: outputs/datasets/hotel/validated/train.parquet
    word2vec: {min_count: 3, epochs: 15}

vectors:
  pipelines: [en_core_web_lg]

experiments:
  # The linear baseline
  rest14-linear: {model: linear, dataset: rest14}
  lap14-linear: {model: linear, dataset: lap14}
  twitter-linear: {model: linear, dataset: twitter}
  rest15-raw-linear: {model: linear, dataset: rest15-raw}
  rest16-raw-linear: {model: linear, dataset: rest16-raw}
  phone-linear: {model: linear, dataset: phone}
  imdb-linear: {model: linear, dataset: imdb}
  hotel-linear: {model: linear, dataset: hotel}
  beauty-linear: {model: linear, dataset: beauty}
  shoe-linear: {model: linear, dataset: shoe}
  electronic-linear: {model: linear, dataset: electronic}

  # ASGCN, with our defaults and with the paper's settings
  rest14-asgcn-s1: {model: asgcn, dataset: rest14, general: en_core_web_lg, domain: yelp, settings: {seed: 1}}
  rest14-asgcn-s2: {model: asgcn, dataset: rest14, general: en_core_web_lg, domain: yelp, settings: {seed: 2}}
  rest14-asgcn-s3: {model: asgcn, dataset: rest14, general: en_core_web_lg, domain: yelp, settings: {seed: 3}}
  rest14-asgcn-paper-s1: {model: asgcn, dataset: rest14, general: en_core_web_lg, settings: {preset: paper, seed: 1}}
  rest14-asgcn-paper-s2: {model: asgcn, dataset: rest14, general: en_core_web_lg, settings: {preset: paper, seed: 2}}
  rest14-asgcn-paper-s3: {model: asgcn, dataset: rest14, general: en_core_web_lg, settings: {preset: paper, seed: 3}}
  lap14-asgcn-s1: {model: asgcn, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {seed: 1}}
  lap14-asgcn-s2: {model: asgcn, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {seed: 2}}
  lap14-asgcn-s3: {model: asgcn, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {seed: 3}}
  lap14-asgcn-paper-s1: {model: asgcn, dataset: lap14, general: en_core_web_lg, settings: {preset: paper, seed: 1}}
  lap14-asgcn-paper-s2: {model: asgcn, dataset: lap14, general: en_core_web_lg, settings: {preset: paper, seed: 2}}
  lap14-asgcn-paper-s3: {model: asgcn, dataset: lap14, general: en_core_web_lg, settings: {preset: paper, seed: 3}}
  twitter-asgcn-s1: {model: asgcn, dataset: twitter, general: en_core_web_lg, settings: {seed: 1}}
  twitter-asgcn-s2: {model: asgcn, dataset: twitter, general: en_core_web_lg, settings: {seed: 2}}
  twitter-asgcn-s3: {model: asgcn, dataset: twitter, general: en_core_web_lg, settings: {seed: 3}}
  twitter-asgcn-paper-s1: {model: asgcn, dataset: twitter, general: en_core_web_lg, settings: {preset: paper, seed: 1}}
  twitter-asgcn-paper-s2: {model: asgcn, dataset: twitter, general: en_core_web_lg, settings: {preset: paper, seed: 2}}
  twitter-asgcn-paper-s3: {model: asgcn, dataset: twitter, general: en_core_web_lg, settings: {preset: paper, seed: 3}}
  rest15-asgcn-s1: {model: asgcn, dataset: rest15-raw, general: en_core_web_lg, domain: yelp, settings: {seed: 1}}
  rest15-asgcn-s2: {model: asgcn, dataset: rest15-raw, general: en_core_web_lg, domain: yelp, settings: {seed: 2}}
  rest15-asgcn-s3: {model: asgcn, dataset: rest15-raw, general: en_core_web_lg, domain: yelp, settings: {seed: 3}}
  rest15-asgcn-paper-s1: {model: asgcn, dataset: rest15-raw, general: en_core_web_lg, settings: {preset: paper, seed: 1}}
  rest15-asgcn-paper-s2: {model: asgcn, dataset: rest15-raw, general: en_core_web_lg, settings: {preset: paper, seed: 2}}
  rest15-asgcn-paper-s3: {model: asgcn, dataset: rest15-raw, general: en_core_web_lg, settings: {preset: paper, seed: 3}}
  rest16-asgcn-s1: {model: asgcn, dataset: rest16-raw, general: en_core_web_lg, domain: yelp, settings: {seed: 1}}
  rest16-asgcn-s2: {model: asgcn, dataset: rest16-raw, general: en_core_web_lg, domain: yelp, settings: {seed: 2}}
  rest16-asgcn-s3: {model: asgcn, dataset: rest16-raw, general: en_core_web_lg, domain: yelp, settings: {seed: 3}}
  rest16-asgcn-paper-s1: {model: asgcn, dataset: rest16-raw, general: en_core_web_lg, settings: {preset: paper, seed: 1}}
  rest16-asgcn-paper-s2: {model: asgcn, dataset: rest16-raw, general: en_core_web_lg, settings: {preset: paper, seed: 2}}
  rest16-asgcn-paper-s3: {model: asgcn, dataset: rest16-raw, general: en_core_web_lg, settings: {preset: paper, seed: 3}}

  # DTDA
  rest14-dtda-s1: {model: dtda, dataset: rest14, general: en_core_web_lg, domain: yelp, settings: {seed: 1}}
  rest14-dtda-s2: {model: dtda, dataset: rest14, general: en_core_web_lg, domain: yelp, settings: {seed: 2}}
  rest14-dtda-s3: {model: dtda, dataset: rest14, general: en_core_web_lg, domain: yelp, settings: {seed: 3}}
  lap14-dtda-s1: {model: dtda, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {seed: 1}}
  lap14-dtda-s2: {model: dtda, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {seed: 2}}
  lap14-dtda-s3: {model: dtda, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {seed: 3}}

  # CIA-CRF
  rest14-cia-crf-s1: {model: cia-crf, dataset: rest14, general: en_core_web_lg, domain: yelp, settings: {seed: 1}}
  rest14-cia-crf-s2: {model: cia-crf, dataset: rest14, general: en_core_web_lg, domain: yelp, settings: {seed: 2}}
  rest14-cia-crf-s3: {model: cia-crf, dataset: rest14, general: en_core_web_lg, domain: yelp, settings: {seed: 3}}
  lap14-cia-crf-s1: {model: cia-crf, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {seed: 1}}
  lap14-cia-crf-s2: {model: cia-crf, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {seed: 2}}
  lap14-cia-crf-s3: {model: cia-crf, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {seed: 3}}
  rest15-cia-crf-s1: {model: cia-crf, dataset: rest15, general: en_core_web_lg, domain: yelp, settings: {seed: 1}}
  rest15-cia-crf-s2: {model: cia-crf, dataset: rest15, general: en_core_web_lg, domain: yelp, settings: {seed: 2}}
  rest15-cia-crf-s3: {model: cia-crf, dataset: rest15, general: en_core_web_lg, domain: yelp, settings: {seed: 3}}
  rest16-cia-crf-s1: {model: cia-crf, dataset: rest16, general: en_core_web_lg, domain: yelp, settings: {seed: 1}}
  rest16-cia-crf-s2: {model: cia-crf, dataset: rest16, general: en_core_web_lg, domain: yelp, settings: {seed: 2}}
  rest16-cia-crf-s3: {model: cia-crf, dataset: rest16, general: en_core_web_lg, domain: yelp, settings: {seed: 3}}

  # The joint question-answer model
  beauty-qa-joint-s1: {model: qa-joint, dataset: beauty, domain: shopping, settings: {seed: 1}}
  beauty-qa-joint-s2: {model: qa-joint, dataset: beauty, domain: shopping, settings: {seed: 2}}
  beauty-qa-joint-s3: {model: qa-joint, dataset: beauty, domain: shopping, settings: {seed: 3}}
  shoe-qa-joint-s1: {model: qa-joint, dataset: shoe, domain: shopping, settings: {seed: 1}}
  shoe-qa-joint-s2: {model: qa-joint, dataset: shoe, domain: shopping, settings: {seed: 2}}
  shoe-qa-joint-s3: {model: qa-joint, dataset: shoe, domain: shopping, settings: {seed: 3}}
  electronic-qa-joint-s1: {model: qa-joint, dataset: electronic, domain: shopping, settings: {seed: 1}}
  electronic-qa-joint-s2: {model: qa-joint, dataset: electronic, domain: shopping, settings: {seed: 2}}
  electronic-qa-joint-s3: {model: qa-joint, dataset: electronic, domain: shopping, settings: {seed: 3}}

  # The sliced GRU
  imdb-sliced-gru-s1: {model: sliced-gru, dataset: imdb, domain: imdb, settings: {seed: 1}}
  imdb-sliced-gru-s2: {model: sliced-gru, dataset: imdb, domain: imdb, settings: {seed: 2}}
  imdb-sliced-gru-s3: {model: sliced-gru, dataset: imdb, domain: imdb, settings: {seed: 3}}
  hotel-sliced-gru-s1: {model: sliced-gru, dataset: hotel, domain: hotel, settings: {seed: 1}}
  hotel-sliced-gru-s2: {model: sliced-gru, dataset: hotel, domain: hotel, settings: {seed: 2}}
  hotel-sliced-gru-s3: {model: sliced-gru, dataset: hotel, domain: hotel, settings: {seed: 3}}

  # Chinese aspects
  phone-asgcn: {model: asgcn, dataset: phone, domain: tablets, settings: {tune_vectors: true}}
  phone-dtda: {model: dtda, dataset: phone, domain: tablets, settings: {tune_vectors: true}}
  phone-cia-crf: {model: cia-crf, dataset: phone, domain: tablets, settings: {tune_vectors: true}}

  # CIA-CRF over BERT
  rest15-bert: {model: cia-crf, dataset: rest15, settings: {preset: bert}}
  rest15-bert-bilstm-crf: {model: cia-crf, dataset: rest15, settings: {preset: bert-bilstm-crf}}
  rest15-bert-cia-crf: {model: cia-crf, dataset: rest15, settings: {preset: bert-cia-crf}}

  # Our own model
  semeval14-onepass-s1: {model: onepass, dataset: semeval14, settings: {seed: 1, run_on_fraction: 0}}
  semeval14-onepass-s2: {model: onepass, dataset: semeval14, settings: {seed: 2, run_on_fraction: 0}}
  semeval14-onepass-s3: {model: onepass, dataset: semeval14, settings: {seed: 3, run_on_fraction: 0}}
  semeval14-accurate-s1: {model: onepass, dataset: semeval14, settings: {preset: accurate, seed: 1, run_on_fraction: 0}}
  rest14-onepass: {model: onepass, dataset: rest14}
  starter-onepass: {model: onepass, dataset: starter, settings: {run_on_fraction: 0}}
  starter-zh-onepass: {model: onepass, dataset: starter-zh, settings: {run_on_fraction: 0}}
  mams-onepass: {model: onepass, dataset: mams, settings: {run_on_fraction: 0}}
  phone-onepass: {model: onepass, dataset: phone, settings: {run_on_fraction: 0}}
  camera-onepass: {model: onepass, dataset: camera, settings: {run_on_fraction: 0}}
  car-onepass: {model: onepass, dataset: car, settings: {run_on_fraction: 0}}
  notebook-onepass: {model: onepass, dataset: notebook, settings: {run_on_fraction: 0}}
  beauty-encoder: {model: encoder, dataset: beauty}
  shoe-encoder: {model: encoder, dataset: shoe}
  electronic-encoder: {model: encoder, dataset: electronic}
  hotel-encoder: {model: encoder, dataset: hotel}

  # Opinions
  aste-rest14-onepass: {model: onepass, dataset: aste-rest14}
  aste-rest14-accurate: {model: onepass, dataset: aste-rest14, settings: {preset: accurate}}
  aste-lap14-onepass: {model: onepass, dataset: aste-lap14}
  aste-lap14-accurate: {model: onepass, dataset: aste-lap14, settings: {preset: accurate}}
  aste-rest15-onepass: {model: onepass, dataset: aste-rest15}
  aste-rest15-accurate: {model: onepass, dataset: aste-rest15, settings: {preset: accurate}}
  aste-rest16-onepass: {model: onepass, dataset: aste-rest16}
  aste-rest16-accurate: {model: onepass, dataset: aste-rest16, settings: {preset: accurate}}
  asqp-rest15-onepass: {model: onepass, dataset: asqp-rest15}
  asqp-rest16-onepass: {model: onepass, dataset: asqp-rest16}
  dmaste-onepass: {model: onepass, dataset: dmaste}
  roast-onepass: {model: onepass, dataset: roast}

  # Ablations of ASGCN
  lap14-asgcn-dt: {model: asgcn, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {graph: dt}}
  lap14-asgcn-no-position: {model: asgcn, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {position_weights: false}}
  lap14-asgcn-no-mask: {model: asgcn, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {aspect_mask: false}}
  lap14-asgcn-no-graph: {model: asgcn, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {layers: 0}}

  # Ablations of DTDA
  lap14-dtda-no-tree: {model: dtda, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {tree_distance: false}}
  lap14-dtda-no-distance: {model: dtda, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {tree_distance: false, linear_distance: false}}
  lap14-dtda-dsan: {model: dtda, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {linear_distance: false}}
  lap14-dtda-mean: {model: dtda, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {merge: mean}}
  lap14-dtda-mean-no-tree: {model: dtda, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {merge: mean, tree_distance: false}}
  lap14-dtda-mean-no-distance: {model: dtda, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {merge: mean, tree_distance: false, linear_distance: false}}
  lap14-dtda-a-an: {model: dtda, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {query: aspect, tree_distance: false, linear_distance: false}}
  lap14-dtda-w-an: {model: dtda, dataset: lap14, general: en_core_web_lg, domain: amazon, settings: {query: average, tree_distance: false, linear_distance: false}}

  # Ablations of CIA-CRF
  rest15-cia-crf-noi: {model: cia-crf, dataset: rest15, general: en_core_web_lg, domain: yelp, settings: {interactive: false}}
  rest15-cia-crf-noc: {model: cia-crf, dataset: rest15, general: en_core_web_lg, domain: yelp, settings: {characters: false}}
  rest15-cia-crf-ca: {model: cia-crf, dataset: rest15, general: en_core_web_lg, domain: yelp, settings: {interactive: false, characters: false}}
  rest15-cia-crf-ga: {model: cia-crf, dataset: rest15, general: en_core_web_lg, domain: yelp, settings: {attention: global, interactive: false, characters: false}}
  rest15-cia-crf-bilstm: {model: cia-crf, dataset: rest15, general: en_core_web_lg, domain: yelp, settings: {attention: none, characters: false}}
  rest15-cia-crf-n2: {model: cia-crf, dataset: rest15, general: en_core_web_lg, domain: yelp, settings: {window: 2}}
  rest15-cia-crf-n8: {model: cia-crf, dataset: rest15, general: en_core_web_lg, domain: yelp, settings: {window: 8}}

  # Ablations of the joint model
  beauty-qa-joint-no-reviews: {model: qa-joint, dataset: beauty, domain: shopping, settings: {auxiliary_weight: 0}}
  beauty-qa-joint-bi-gated: {model: qa-joint, dataset: beauty, domain: shopping, settings: {shared: none}}
  beauty-qa-joint-gated-q: {model: qa-joint, dataset: beauty, domain: shopping, settings: {shared: none, gated: question}}
  beauty-qa-joint-gated-a: {model: qa-joint, dataset: beauty, domain: shopping, settings: {shared: none, gated: answer}}
  beauty-qa-joint-bilstm-att: {model: qa-joint, dataset: beauty, domain: shopping, settings: {gated: none, auxiliary_weight: 0}}
  beauty-qa-joint-bilstm: {model: qa-joint, dataset: beauty, domain: shopping, settings: {gated: none, shared: bilstm, auxiliary_weight: 0}}
  beauty-qa-joint-lstm: {model: qa-joint, dataset: beauty, domain: shopping, settings: {gated: none, shared: lstm, auxiliary_weight: 0}}

  # Ablations of the sliced GRU
  hotel-sliced-gru-no-attention: {model: sliced-gru, dataset: hotel, domain: hotel, settings: {attention: false}}
  hotel-sliced-gru-one-way: {model: sliced-gru, dataset: hotel, domain: hotel, settings: {bidirectional: false}}
  hotel-sliced-gru-plain: {model: sliced-gru, dataset: hotel, domain: hotel, settings: {attention: false, bidirectional: false}}

analyzers:
  rest14-analyzer: {extractor: rest14-cia-crf-s1, polarity: rest14-asgcn-s1, dataset: rest14}
  lap14-analyzer: {extractor: lap14-cia-crf-s1, polarity: lap14-asgcn-s1, dataset: lap14}

students:
  semeval14-fast:
    teacher: semeval14-accurate-s1
    dataset: semeval14
    corpora: [yelp, amazon]
    settings: {run_on_fraction: 0}
  semeval14-taught:
    teacher: semeval14-accurate-s1
    dataset: semeval14
    corpora: [yelp, amazon]
    sentences: 50000
    settings: {preset: default, run_on_fraction: 0}

# What `plaudit results` prints. A row pools its seeds, and its value is the published figure.
# "About" marks one that we derived from the gains that a paper reports.
tables:
  Our own model on both 2014 test sets together:
    semeval14-onepass:
    semeval14-accurate:
    semeval14-fast:
    semeval14-taught:
  Our own model on Rest14 alone, on MAMS and in Chinese, one seed:
    rest14-onepass:
    mams-onepass:
    phone-onepass:
    camera-onepass:
    car-onepass:
    notebook-onepass:
    starter-zh-onepass:
  Opinions, one seed:
    aste-rest14-onepass:
    aste-rest14-accurate:
    aste-lap14-onepass:
    aste-lap14-accurate:
    aste-rest15-onepass:
    aste-rest15-accurate:
    aste-rest16-onepass:
    aste-rest16-accurate:
    asqp-rest15-onepass:
    asqp-rest16-onepass:
    dmaste-onepass:
    roast-onepass:
  Encoders for pairs and documents, one seed:
    beauty-encoder:
    shoe-encoder:
    electronic-encoder:
    hotel-encoder:
  ASGCN:
    rest14-asgcn: "80.77"
    rest14-asgcn-paper: "80.77"
    lap14-asgcn: "75.55"
    lap14-asgcn-paper: "75.55"
    twitter-asgcn: "72.15"
    twitter-asgcn-paper: "72.15"
    rest15-asgcn: "79.89"
    rest15-asgcn-paper: "79.89"
    rest16-asgcn: "88.99"
    rest16-asgcn-paper: "88.99"
  DTDA:
    rest14-dtda: "81.68"
    lap14-dtda: "77.01"
  CIA-CRF:
    rest14-cia-crf: "about 84.9"
    lap14-cia-crf: "about 79.1"
    rest15-cia-crf: "about 70.5"
    rest16-cia-crf: "about 73.6"
  CIA-CRF over BERT, one seed:
    rest15-bert:
    rest15-bert-bilstm-crf:
    rest15-bert-cia-crf:
  Joint question-answer model:
    beauty-qa-joint: "about 80.2"
    shoe-qa-joint: "about 84.0"
    electronic-qa-joint: "about 80.1"
  Sliced GRU:
    imdb-sliced-gru:
    hotel-sliced-gru:
  Chinese aspects, one seed:
    phone-asgcn:
    phone-dtda:
    phone-cia-crf:
  Ablations of ASGCN, one seed:
    lap14-asgcn-s1:
    lap14-asgcn-dt:
    lap14-asgcn-no-position:
    lap14-asgcn-no-mask:
    lap14-asgcn-no-graph:
  Ablations of DTDA, one seed:
    lap14-dtda-s1:
    lap14-dtda-no-tree:
    lap14-dtda-no-distance:
    lap14-dtda-dsan:
    lap14-dtda-mean:
    lap14-dtda-mean-no-tree:
    lap14-dtda-mean-no-distance:
    lap14-dtda-a-an:
    lap14-dtda-w-an:
  Ablations of CIA-CRF, one seed:
    rest15-cia-crf-s1:
    rest15-cia-crf-noi:
    rest15-cia-crf-noc:
    rest15-cia-crf-ca:
    rest15-cia-crf-ga:
    rest15-cia-crf-bilstm:
    rest15-cia-crf-n2:
    rest15-cia-crf-n8:
  Ablations of the joint model, one seed:
    beauty-qa-joint-s1:
    beauty-qa-joint-no-reviews:
    beauty-qa-joint-bi-gated:
    beauty-qa-joint-gated-q:
    beauty-qa-joint-gated-a:
    beauty-qa-joint-bilstm-att:
    beauty-qa-joint-bilstm:
    beauty-qa-joint-lstm:
  Ablations of the sliced GRU, one seed:
    hotel-sliced-gru-s1:
    hotel-sliced-gru-no-attention:
    hotel-sliced-gru-one-way:
    hotel-sliced-gru-plain:
  Analyzers, one seed:
    rest14-analyzer:
    lap14-analyzer:

# `plaudit fetch` puts these under data/, from their URL or from PLAUDIT_DATA_MIRROR.
# Their terms do not allow redistribution.
downloads:
  # Pontiki et al., SemEval-2014 Task 4, SemEval-2015 Task 12 and SemEval-2016 Task 5
  semeval2014/Laptop_Train_v2.xml:
    url: https://raw.githubusercontent.com/howardhsu/ABSA_preprocessing/2e62b4664e8c8dfa67191906cdf83642b6009c84/dataset/SemEval/14/laptop/Laptop_Train_v2.xml
    sha256: efec2ed73b4efb83b47c697114d800149c558118884afa80362a6e975ba7248c
  semeval2014/Laptops_Test_Gold.xml:
    url: https://raw.githubusercontent.com/howardhsu/ABSA_preprocessing/2e62b4664e8c8dfa67191906cdf83642b6009c84/dataset/SemEval/14/laptop/Laptops_Test_Gold.xml
    sha256: aa3a30c9dd7e0eacf9b69e898eb4118a36c1b4f391a30a08dfc41a38d8b8745b
  semeval2014/Restaurants_Test_Gold.xml:
    url: https://raw.githubusercontent.com/howardhsu/ABSA_preprocessing/2e62b4664e8c8dfa67191906cdf83642b6009c84/dataset/SemEval/14/rest/Restaurants_Test_Gold.xml
    sha256: f21509cfa37e16534cd5b2da043be487355b64ef48fe8d6aaacaeca6b49cc0fb
  semeval2014/Restaurants_Train_v2.xml:
    url: https://raw.githubusercontent.com/howardhsu/ABSA_preprocessing/2e62b4664e8c8dfa67191906cdf83642b6009c84/dataset/SemEval/14/rest/Restaurants_Train_v2.xml
    sha256: 223601da1bded6caa4ef9cf91a7007578141ca6d8ed50d5a5c217565f89d2fc5
  semeval2015/ABSA-15_Restaurants_Train_Final.xml:
    url: https://raw.githubusercontent.com/howardhsu/ABSA_preprocessing/2e62b4664e8c8dfa67191906cdf83642b6009c84/dataset/SemEval/15/rest/ABSA-15_Restaurants_Train_Final.xml
    sha256: 813c3bf02cfdce98e1eccac93eca46e0123ebd8a2848a506d18bd3c1be9037df
  semeval2015/ABSA15_Restaurants_Test.xml:
    url: https://raw.githubusercontent.com/howardhsu/ABSA_preprocessing/2e62b4664e8c8dfa67191906cdf83642b6009c84/dataset/SemEval/15/rest/ABSA15_Restaurants_Test.xml
    sha256: 9a9570bebda154204bd1261ac53454cefafbd321b541fcc82d663f35b1fb3882
  semeval2016/ABSA16_Restaurants_Train_SB1_v2.xml:
    url: https://raw.githubusercontent.com/howardhsu/ABSA_preprocessing/2e62b4664e8c8dfa67191906cdf83642b6009c84/dataset/SemEval/16/rest/ABSA16_Restaurants_Train_SB1_v2.xml
    sha256: 4ad20d6e7b3db590f038aae0de5d010c2e93e8c3028d7b821242fd4d69d2030d
  semeval2016/EN_REST_SB1_TEST.xml.gold:
    url: https://raw.githubusercontent.com/howardhsu/ABSA_preprocessing/2e62b4664e8c8dfa67191906cdf83642b6009c84/dataset/SemEval/16/rest/EN_REST_SB1_TEST.xml.gold
    sha256: 0a9a22375424fd7dd305abd4a5b8b7c1955f05382c5b6a0b75f85a8152043175
  # Zhang, Li and Song, EMNLP 2019; the tweets are by Dong et al., ACL 2014
  asgcn/acl-14-short-data/test.raw:
    url: https://raw.githubusercontent.com/GeneZC/ASGCN/02783d78899ac106d125dd1e3d7fd4c4ae069c59/datasets/acl-14-short-data/test.raw
    sha256: bd93efaf67adc9c06c1f220a4f1e1a1122b5716573e9d62088cab64b1aa465b5
  asgcn/acl-14-short-data/train.raw:
    url: https://raw.githubusercontent.com/GeneZC/ASGCN/02783d78899ac106d125dd1e3d7fd4c4ae069c59/datasets/acl-14-short-data/train.raw
    sha256: d33db1cf553ec0b65c4b503e736f10cb1a810d451ae466f5244724a61c935a8e
  asgcn/semeval15/restaurant_test.raw:
    url: https://raw.githubusercontent.com/GeneZC/ASGCN/02783d78899ac106d125dd1e3d7fd4c4ae069c59/datasets/semeval15/restaurant_test.raw
    sha256: f0f881e981b34b791a542e192d8ca241e3bd5e736f237a5e6bd82689bf2628ec
  asgcn/semeval15/restaurant_train.raw:
    url: https://raw.githubusercontent.com/GeneZC/ASGCN/02783d78899ac106d125dd1e3d7fd4c4ae069c59/datasets/semeval15/restaurant_train.raw
    sha256: e825c313ff424a7490b01fc4eafc648dc360a2511c60c8239349fb7711dc21c9
  asgcn/semeval16/restaurant_test.raw:
    url: https://raw.githubusercontent.com/GeneZC/ASGCN/02783d78899ac106d125dd1e3d7fd4c4ae069c59/datasets/semeval16/restaurant_test.raw
    sha256: 8130723fd400bd7c8bbc91496a6d42464392de5805be1faf45d64f7d872647e1
  asgcn/semeval16/restaurant_train.raw:
    url: https://raw.githubusercontent.com/GeneZC/ASGCN/02783d78899ac106d125dd1e3d7fd4c4ae069c59/datasets/semeval16/restaurant_train.raw
    sha256: aa0c3eec532a101f7fac920c48608d61249011cf230803546ab4ac44a9f02194
  # Xing, Jin et al., EMNLP 2020
  arts/laptop_test_enriched.json:
    url: https://raw.githubusercontent.com/zhijing-jin/ARTS_TestSet/bb725433ec49a89cfed221e8b0b72a6a1053282a/data/arts_testset/laptop_test_enriched.json
    sha256: 678c27d8f59dc5fb1c764da7691f0c965e64273642227b4e4882e27ff003b047
  arts/rest_test_enriched.json:
    url: https://raw.githubusercontent.com/zhijing-jin/ARTS_TestSet/bb725433ec49a89cfed221e8b0b72a6a1053282a/data/arts_testset/rest_test_enriched.json
    sha256: c949b3b712fef3f1b746c77554f8ca4b086fe83b0b4a7d84313d191a3e9790f1
  # Peng, Ma, Li and Cambria, Knowledge-Based Systems 2018
  chinese_aspect/phone.test.txt:
    url: https://raw.githubusercontent.com/yangheng95/ABSADatasets/676bcd3d88a901853c74acf364c9ad5c431b0e23/datasets/apc_datasets/102.Chinese/107.phone/phone.test.txt
    sha256: 4594a6ddc3b19a8480665413c390ce8fcc3c0e542502fe06fd7abdd2e95576b1
  chinese_aspect/phone.train.txt:
    url: https://raw.githubusercontent.com/yangheng95/ABSADatasets/676bcd3d88a901853c74acf364c9ad5c431b0e23/datasets/apc_datasets/102.Chinese/107.phone/phone.train.txt
    sha256: dfd22578e5f0fa5b0b8354e417529aef65dd1fab3f9181cf9da8f5bd99f5fedb
  chinese_aspect/camera.test.txt:
    url: https://raw.githubusercontent.com/yangheng95/ABSADatasets/676bcd3d88a901853c74acf364c9ad5c431b0e23/datasets/apc_datasets/102.Chinese/103.camera/camera.test.txt
    sha256: 87606d86a03573f2d215d816b6449eae868ef584a40c8a0aef1848e210cdfd1d
  chinese_aspect/camera.train.txt:
    url: https://raw.githubusercontent.com/yangheng95/ABSADatasets/676bcd3d88a901853c74acf364c9ad5c431b0e23/datasets/apc_datasets/102.Chinese/103.camera/camera.train.txt
    sha256: 8624ae726663b603dc87d8eedb6189bfa2efb71fe6828746d89dbca63f007dd1
  chinese_aspect/car.test.txt:
    url: https://raw.githubusercontent.com/yangheng95/ABSADatasets/676bcd3d88a901853c74acf364c9ad5c431b0e23/datasets/apc_datasets/102.Chinese/104.car/car.test.txt
    sha256: 311d750d52f97a9637d5c61658f545c5dd603cc895a7899e680b91e3d51ab8be
  chinese_aspect/car.train.txt:
    url: https://raw.githubusercontent.com/yangheng95/ABSADatasets/676bcd3d88a901853c74acf364c9ad5c431b0e23/datasets/apc_datasets/102.Chinese/104.car/car.train.txt
    sha256: a3206dbe7a17d672711ff30f72d31be063bda308e117ff6bd60aae00cbce87b6
  chinese_aspect/notebook.test.txt:
    url: https://raw.githubusercontent.com/yangheng95/ABSADatasets/676bcd3d88a901853c74acf364c9ad5c431b0e23/datasets/apc_datasets/102.Chinese/106.notebook/notebook.test.txt
    sha256: b202b8f135d1d8c31340e4a2f61f033c5b45492b0cfe5117ebd50321e1503305
  chinese_aspect/notebook.train.txt:
    url: https://raw.githubusercontent.com/yangheng95/ABSADatasets/676bcd3d88a901853c74acf364c9ad5c431b0e23/datasets/apc_datasets/102.Chinese/106.notebook/notebook.train.txt
    sha256: 0bbd345113d6f759d7e776352c3c46c43ba1caf52b6aa9d33a933076c1d3b782
  # Jiang, Chen, Xu, Ao and Yang, EMNLP 2019
  mams_atsa/test.xml:
    url: https://raw.githubusercontent.com/siat-nlp/MAMS-for-ABSA/cddcdb0f423b3fdb2c76b70744737abed3a00d17/data/MAMS-ATSA/raw/test.xml
    sha256: f1a5f53b785335e9c57a1f82b1415026f821040b9e9662a2e467d47a54f20aa9
  mams_atsa/train.xml:
    url: https://raw.githubusercontent.com/siat-nlp/MAMS-for-ABSA/cddcdb0f423b3fdb2c76b70744737abed3a00d17/data/MAMS-ATSA/raw/train.xml
    sha256: 26ba39142b28169ebc80408294f4e27493bd1e127c6aa2e85ab4bc750bf8017a
  mams_atsa/val.xml:
    url: https://raw.githubusercontent.com/siat-nlp/MAMS-for-ABSA/cddcdb0f423b3fdb2c76b70744737abed3a00d17/data/MAMS-ATSA/raw/val.xml
    sha256: 5b7d225e2f9482a3814f15aed04ff8323105171a47d22d9899d871c4e0ba86ca
  # Shen et al., EMNLP 2018
  qasc/Beauty_domain.txt:
    url: https://raw.githubusercontent.com/clshenNLP/QASC/bb1e29a8f63a11f54a75a1d80c97a819fa3408db/Beauty_domain.txt
    sha256: 386e261b5a917526c2ab2aaf373295ecb1be4178dc6c122835f6827fcebeb8b4
  qasc/Electronic_domain.txt:
    url: https://raw.githubusercontent.com/clshenNLP/QASC/bb1e29a8f63a11f54a75a1d80c97a819fa3408db/Electronic_domain.txt
    sha256: 29a6cd356de647ea41dbfb7f7144fef56ca856ddcfada1b742521da1c2300571
  qasc/Shoe_domain.txt:
    url: https://raw.githubusercontent.com/clshenNLP/QASC/bb1e29a8f63a11f54a75a1d80c97a819fa3408db/Shoe_domain.txt
    sha256: 2b3c1b2b6c6f878b728b6182d36264b32e44d80028cd26cc6a3e3b7c3b54e261
  # Songbo Tan
  chnsenticorp/ChnSentiCorp_htl_all.csv:
    url: https://raw.githubusercontent.com/SophonPlus/ChineseNlpCorpus/a0b781d72158bde242c0626c9e354d2b328865ff/datasets/ChnSentiCorp_htl_all/ChnSentiCorp_htl_all.csv
    sha256: 1d414b9c65caf3a836abdb4efded621968502ad3338e1a9d885ae131c86083f0
  # Maas et al., ACL 2011
  imdb/aclImdb_labeled.tar.gz:
    where: >-
      Get aclImdb_v1.tar.gz from https://ai.stanford.edu/~amaas/data/sentiment and save it under
      that name.
  chinese_shopping/online_shopping_10_cats.csv.gz:
    where: >-
      Get online_shopping_10_cats from https://github.com/SophonPlus/ChineseNlpCorpus, and gzip
      its CSV file to that name.
  # Xu et al., EMNLP 2020, ASTE-Data-V2
  aste_v2/14lap/dev_triplets.txt:
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/14lap/dev_triplets.txt
    sha256: 0adbf20fc75284d5d49523f56ec368d94a9da305e87411e0c627d12cd4510bc0
  aste_v2/14lap/test_triplets.txt:
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/14lap/test_triplets.txt
    sha256: 413a3f655409af25bcb03a9499709925349fff3edbc3a7ca95fc6cdf788eeb92
  aste_v2/14lap/train_triplets.txt:
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/14lap/train_triplets.txt
    sha256: 512ea143794332967b346d76791bba10e0c10c5d20d8e1fa8f6534c2069f9b7c
  aste_v2/14res/dev_triplets.txt:
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/14res/dev_triplets.txt
    sha256: 80a7a26e642df87db2c9ae7e1173827cb718c2ff88f11614f5c652163b1d62d1
  aste_v2/14res/test_triplets.txt:
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/14res/test_triplets.txt
    sha256: e3dcc31f520bc2e654fc6b2c588bb3e0c7f0f24b93a56dc585a3079480d871a5
  aste_v2/14res/train_triplets.txt:
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/14res/train_triplets.txt
    sha256: feec35b67e697ad6908f14e8579fc3a025714485976784db0bf4018ddb32e97e
  aste_v2/15res/dev_triplets.txt:
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/15res/dev_triplets.txt
    sha256: 14b900f7fa7327c479091d3905c3706c72f35f8af825dc2e114da64cf9f8d270
  aste_v2/15res/test_triplets.txt:
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/15res/test_triplets.txt
    sha256: 1079183e82e91cb2e6c93e79826c47230bca9152631fff5c37bac450062c0153
  aste_v2/15res/train_triplets.txt:
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/15res/train_triplets.txt
    sha256: 11c5abe1de8ad284a8d06596a8be45674e0ec153beb161b8378f88f61bf2b5db
  aste_v2/16res/dev_triplets.txt:
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/16res/dev_triplets.txt
    sha256: c3a6bf12a879c947842964725a4e387ba85619bfc8e5ed8a889ebe87e9784594
  aste_v2/16res/test_triplets.txt:
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/16res/test_triplets.txt
    sha256: de842428dc8bc11a4eee87b0ba382b0a59ef37b973a92829759caa8664208630
  aste_v2/16res/train_triplets.txt:
    url: https://raw.githubusercontent.com/xuuuluuu/SemEval-Triplet-data/d0df6600b259b6114de23cc5047c7e776cd89750/ASTE-Data-V2-EMNLP2020/16res/train_triplets.txt
    sha256: 6cbbd94268889e751422776f3558212650e633e3c39366cc33b5a5785fd310a4
  # Zhang et al., EMNLP 2021, ASQP
  asqp/rest15/dev.txt:
    url: https://raw.githubusercontent.com/IsakZhang/ABSA-QUAD/ce4d4a51fc5b1abf67a315e8d15296880af3c326/data/rest15/dev.txt
    sha256: c041892e72e38d870854346acfd121f110e4aa5886c3840398d1902967ccce5c
  asqp/rest15/test.txt:
    url: https://raw.githubusercontent.com/IsakZhang/ABSA-QUAD/ce4d4a51fc5b1abf67a315e8d15296880af3c326/data/rest15/test.txt
    sha256: 80e694ed244e8731864df3ff18ba61c10ebf557f6357d6f8b4917c843560e05a
  asqp/rest15/train.txt:
    url: https://raw.githubusercontent.com/IsakZhang/ABSA-QUAD/ce4d4a51fc5b1abf67a315e8d15296880af3c326/data/rest15/train.txt
    sha256: 8ce2f371dbcaeea632b06789370cc26505650bc608b3b20def1e606065004a47
  asqp/rest16/dev.txt:
    url: https://raw.githubusercontent.com/IsakZhang/ABSA-QUAD/ce4d4a51fc5b1abf67a315e8d15296880af3c326/data/rest16/dev.txt
    sha256: aa11dc6f4b75b2a3c624c853434c7495cf2cd160d3e897d99ba91662996528da
  asqp/rest16/test.txt:
    url: https://raw.githubusercontent.com/IsakZhang/ABSA-QUAD/ce4d4a51fc5b1abf67a315e8d15296880af3c326/data/rest16/test.txt
    sha256: a090e7323c1c64daa95d524a00f5bf814cc4f5675c124724bb699c3a9bd842e1
  asqp/rest16/train.txt:
    url: https://raw.githubusercontent.com/IsakZhang/ABSA-QUAD/ce4d4a51fc5b1abf67a315e8d15296880af3c326/data/rest16/train.txt
    sha256: 8706e9b597669f4743396c9a82cc90a5cc12064de646bfe64646f64317018e9e
  # Xu et al. 2023, DMASTE (MIT licence)
  dmaste/beauty/dev.txt:
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/beauty/dev.txt
    sha256: 91716cd69a771bebba62c107c064e74240c0e79a39642a98dff34cead7f07834
  dmaste/beauty/test.txt:
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/beauty/test.txt
    sha256: a9d2b1eca11af4703ecd5eb435852374e382f7173488c912fa50c40a4d2e461c
  dmaste/beauty/train.txt:
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/beauty/train.txt
    sha256: 84f21dad67479c4def3b9f0e558ebcf19065ba5efb7f082d3ffc48c1e71761e7
  dmaste/electronics/dev.txt:
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/electronics/dev.txt
    sha256: 64afaaa9fffe14d16485aee487e12750a8fdc684ce217c9a8c9604e0daef994d
  dmaste/electronics/test.txt:
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/electronics/test.txt
    sha256: 9b73c580fb1fe7a682c803a15972bca5be4df456ee0eae56a3f415a81446ebbb
  dmaste/electronics/train.txt:
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/electronics/train.txt
    sha256: 3c5289fd4c02f6e38eabca3872f45988bc96e3ed786c8a4097b2759da0ddb64e
  dmaste/fashion/dev.txt:
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/fashion/dev.txt
    sha256: e796797deb1cffe55a5433189d6108de60c01280bba952e444390ce2fef8a866
  dmaste/fashion/test.txt:
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/fashion/test.txt
    sha256: 7120152b49abd27d262adc2d28dffa37f69885d056b74870a72f4ce0fdac19e1
  dmaste/fashion/train.txt:
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/fashion/train.txt
    sha256: e0dba42ba613efa015d4b3d25e67f8f4be7ef34cf7f7fea55166693991e8b27b
  dmaste/home/dev.txt:
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/home/dev.txt
    sha256: 003bdaaa2c0319aadeb710ab8966e6aa5b59904e6e2b256dea9d2a33977b0429
  dmaste/home/test.txt:
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/home/test.txt
    sha256: 55a2e4d8e94b06d5fc4c33b3b7711a906e4a9127f69a3bbf08d3142c3516dc63
  dmaste/home/train.txt:
    url: https://raw.githubusercontent.com/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/dataset/home/train.txt
    sha256: 1b1feaf2bfe49d62ec84c77d99ea8e215ea642c17b0a9045149dc3ac3cc90ffa
  # Chebolu et al. 2024, ROAST (Apache 2.0 licence)
  roast/amazon_ff/dev.txt:
    url: https://raw.githubusercontent.com/RiTUAL-UH/ROAST-ABSA/9b4e1ba0ed2652c97a74bd3675bf35b16a3297d5/ROAST_Data/English/amazon_ff/quads/dev.txt
    sha256: cb05a05acaaa86112d6a17730db91567e244ac65a42e2858fdc6027ae0b3c433
  roast/amazon_ff/test.txt:
    url: https://raw.githubusercontent.com/RiTUAL-UH/ROAST-ABSA/9b4e1ba0ed2652c97a74bd3675bf35b16a3297d5/ROAST_Data/English/amazon_ff/quads/test.txt
    sha256: b12eb3b05765ffd941bfe63fb8a94af65d2eaafe276404274db8c8c3418790a1
  roast/amazon_ff/train.txt:
    url: https://raw.githubusercontent.com/RiTUAL-UH/ROAST-ABSA/9b4e1ba0ed2652c97a74bd3675bf35b16a3297d5/ROAST_Data/English/amazon_ff/quads/train.txt
    sha256: 21d3c690882d7961ef7d1de1eb6e4a3758c03ef61df7af0df2f3f23efe27226b
  roast/coursera/dev.txt:
    url: https://raw.githubusercontent.com/RiTUAL-UH/ROAST-ABSA/9b4e1ba0ed2652c97a74bd3675bf35b16a3297d5/ROAST_Data/English/coursera/quads/dev.txt
    sha256: 830e59f021f097f9f4ae3d34442a8100ae16eb8ef1d05ca2c248541f0cccaaf6
  roast/coursera/test.txt:
    url: https://raw.githubusercontent.com/RiTUAL-UH/ROAST-ABSA/9b4e1ba0ed2652c97a74bd3675bf35b16a3297d5/ROAST_Data/English/coursera/quads/test.txt
    sha256: 2c85feec81afd2faa2773699a47bbc7698b9663ff7703bab29531795233b9af8
  roast/coursera/train.txt:
    url: https://raw.githubusercontent.com/RiTUAL-UH/ROAST-ABSA/9b4e1ba0ed2652c97a74bd3675bf35b16a3297d5/ROAST_Data/English/coursera/quads/train.txt
    sha256: a0e53dab849c75ae9af70b1027f8d9eae975e2fab4c2e90b896eeb11a228e6cf
  roast/hotels/dev.txt:
    url: https://raw.githubusercontent.com/RiTUAL-UH/ROAST-ABSA/9b4e1ba0ed2652c97a74bd3675bf35b16a3297d5/ROAST_Data/English/hotels/quads/dev.txt
    sha256: d16b1ab565acbdec6a0275edbcf80729d4f0f4150fdd7fb74c43328ad8201847
  roast/hotels/test.txt:
    url: https://raw.githubusercontent.com/RiTUAL-UH/ROAST-ABSA/9b4e1ba0ed2652c97a74bd3675bf35b16a3297d5/ROAST_Data/English/hotels/quads/test.txt
    sha256: 72b1897c8a52cc96726a1f6e055192d5a527cfa0f5b8294cbbc122aebdc5cc40
  roast/hotels/train.txt:
    url: https://raw.githubusercontent.com/RiTUAL-UH/ROAST-ABSA/9b4e1ba0ed2652c97a74bd3675bf35b16a3297d5/ROAST_Data/English/hotels/quads/train.txt
    sha256: 9aae0a6b337bfcf5c5f51eec55ec8f8116019ccc21d0d7561d53cfe1b8d46156
  roast/phones_eng/dev.txt:
    url: https://raw.githubusercontent.com/RiTUAL-UH/ROAST-ABSA/9b4e1ba0ed2652c97a74bd3675bf35b16a3297d5/ROAST_Data/English/phones_eng/quads/dev.txt
    sha256: 833989e831fa583d265be65a4ffa809b90e0fa6fea7e8dcf6b617ad8e354ff1b
  roast/phones_eng/test.txt:
    url: https://raw.githubusercontent.com/RiTUAL-UH/ROAST-ABSA/9b4e1ba0ed2652c97a74bd3675bf35b16a3297d5/ROAST_Data/English/phones_eng/quads/test.txt
    sha256: b9103d8dd026212c03ca28f02372fcf8e4f8629fc2c7db085c7088bdd1c020ef
  roast/phones_eng/train.txt:
    url: https://raw.githubusercontent.com/RiTUAL-UH/ROAST-ABSA/9b4e1ba0ed2652c97a74bd3675bf35b16a3297d5/ROAST_Data/English/phones_eng/quads/train.txt
    sha256: 7aa8b0c0c67148e239b1af1c1a7b40fb48f61284bbb5d079acb3582c78c0e73d
  yelp:
    where: >-
      Get the Yelp Open Dataset from https://www.yelp.com/dataset and put
      yelp_academic_dataset_review.json in that folder.
  amazon:
    where: >-
      Get the Electronics reviews from https://amazon-reviews-2023.github.io and put
      Electronics.jsonl.gz in that folder.
