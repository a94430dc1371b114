title: spacy_authorsent
description: >-
  `all` trains the four components offline on the model-written sample. The other workflows need the real corpora:
  run `spacy project assets` first, or name a folder of prepared ones with
  `python -m spacy project run real . --vars.source FOLDER`.

vars:
  source: ""
  configs: spacy_authorsent/configs

directories: [assets, data, training, metrics, packages]

# None of these addresses has been tried. `python -m scripts.prepare_corpora` verifies what arrived.
assets:
  - dest: assets/review_polarity.tar.gz
    url: https://www.cs.cornell.edu/people/pabo/movie-review-data/review_polarity.tar.gz
    checksum: c2b896ed657c84fde6957be09e10bdc3
    description: Movie reviews with a polarity (Pang and Lee 2004)
  - dest: assets/polarity_html.zip
    url: https://www.cs.cornell.edu/people/pabo/movie-review-data/polarity_html.zip
    description: The pages behind those reviews, for their bylines
  - dest: assets/scale_data.tar.gz
    url: https://www.cs.cornell.edu/people/pabo/movie-review-data/scale_data.tar.gz
    description: Four critics' movie reviews with a rating (Pang and Lee 2005)
  - dest: assets/reviews_Automotive_5.json.gz
    url: https://snap.stanford.edu/data/amazon/productGraph/categoryFiles/reviews_Automotive_5.json.gz
    description: Amazon automotive reviews (McAuley et al.)
  - dest: assets/polnear.zip
    url: https://github.com/networkdynamics/PolNeAR/archive/9b85973d1610e219cb1280819816edcaa0587371.zip
    description: Attributions in political news (Newell, Margolin and Ruths 2018)
  - dest: assets/opener_en/train.json
    url: https://raw.githubusercontent.com/jerbarnes/semeval22_structured_sentiment/master/data/opener_en/train.json
    description: Opinions in hotel reviews, training split (Agerri et al. 2013)
  - dest: assets/opener_en/dev.json
    url: https://raw.githubusercontent.com/jerbarnes/semeval22_structured_sentiment/master/data/opener_en/dev.json
    description: The same, development split
  - dest: assets/opener_en/test.json
    url: https://raw.githubusercontent.com/jerbarnes/semeval22_structured_sentiment/master/data/opener_en/test.json
    description: The same, test split
  - dest: assets/opinion_lexicon.zip
    url: https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/opinion_lexicon.zip
    description: Hu and Liu's opinion lexicon (2004), as NLTK distributes it
  - dest: assets/ntusd/positive.txt
    url: https://raw.githubusercontent.com/ntunlplab/NTUSD/2d0c4a07778658a2b0b552be99e5723c10e99880/data/%E6%AD%A3%E9%9D%A2%E8%A9%9E%E7%84%A1%E9%87%8D%E8%A4%87_9365%E8%A9%9E.txt
    description: NTUSD's positive words (Ku and Chen 2007)
  - dest: assets/ntusd/negative.txt
    url: https://raw.githubusercontent.com/ntunlplab/NTUSD/2d0c4a07778658a2b0b552be99e5723c10e99880/data/%E8%B2%A0%E9%9D%A2%E8%A9%9E%E7%84%A1%E9%87%8D%E8%A4%87_11230%E8%A9%9E.txt
    description: NTUSD's negative words
  - dest: assets/mpqa_2_0_database.tar.gz
    checksum: a4137df924132d052c7beeba28c8e866
    description: Fetch by hand, for research only - MPQA 2.0, from mpqa.cs.pitt.edu
  - dest: assets/pan14-english-reviews.zip
    description: Fetch by hand - the English reviews inside the PAN 2014 training corpus, from doi.org/10.5281/zenodo.3716007

workflows:
  all: [convert, train, evaluate, package]
  real: [prepare, train-real, evaluate-real, package-real]
  chinese: [prepare, train-chinese]
  bundle: [prepare, build-bundle]
  paper-jast: [prepare, jast-tables]
  paper-holders: [prepare, holder-tables]
  paper-pdw: [prepare, pdw-grid]

commands:
  - name: convert
    help: Split the sample into train, dev and test files
    script:
      - python -m scripts.split_sample corpus data/sample
    deps: [corpus, scripts/split_sample.py]
    outputs: [data/sample]

  - name: train
    help: Train each component on the sample, and join them
    script:
      - python -m spacy train ${vars.configs}/opinions.cfg -o training/sample/opinions
        --paths.train data/sample/news.train.spacy --paths.dev data/sample/news.dev.spacy
      - python -m spacy train ${vars.configs}/profiler.cfg -o training/sample/profiler
        --paths.train data/sample/profiles.train.spacy --paths.dev data/sample/profiles.dev.spacy
      - python -m spacy train ${vars.configs}/rater.cfg -o training/sample/rater
        --paths.train data/sample/reviews.train.spacy --paths.dev data/sample/reviews.dev.spacy
      - python -m spacy assemble ${vars.configs}/assemble.cfg training/sample/pipeline
        --paths.opinions training/sample/opinions/model-best --paths.profiler training/sample/profiler/model-best
        --paths.rater training/sample/rater/model-best
    deps: [data/sample, "${vars.configs}"]
    outputs: [training/sample/pipeline]

  - name: evaluate
    help: Score that pipeline on the sample's test files
    script:
      - python -m spacy_authorsent evaluate data/sample/news.test.spacy -m training/sample/pipeline -o metrics/sample/news.json
      - python -m spacy_authorsent evaluate data/sample/profiles.test.spacy -m training/sample/pipeline -o metrics/sample/profiles.json
      - python -m spacy_authorsent evaluate data/sample/reviews.test.spacy -m training/sample/pipeline -o metrics/sample/reviews.json
    deps: [data/sample, training/sample/pipeline]
    outputs: [metrics/sample]

  - name: package
    help: Make that pipeline a folder that pip installs
    script:
      - python -m spacy package training/sample/pipeline packages --name authorsent_sample --version 0.1.0 --build none --force
    deps: [training/sample/pipeline]
    outputs: [packages/en_authorsent_sample-0.1.0]

  - name: prepare
    help: Verify and convert the assets, or copy prepared corpora from the folder in vars.source
    script:
      - python -m scripts.prepare_corpora data/real --source ${vars.source}
    no_skip: true

  - name: train-real
    help: Train on polarity, polnear, mpqa and hotels
    script:
      - python -m spacy_authorsent train data/real/ratings/polarity.train.jsonl.gz -o training/real/polarity
      - python -m spacy_authorsent train data/real/holders/polnear.train.jsonl.gz -o training/real/polnear
        --dev data/real/holders/polnear.dev.jsonl.gz
      - python -m spacy_authorsent train data/real/holders/mpqa.train.jsonl.gz -o training/real/mpqa
        --dev data/real/holders/mpqa.dev.jsonl.gz
      - python -m spacy_authorsent train data/real/profiles/hotels.train.jsonl.gz -o training/real/hotels --traits gender,age
    deps: [data/real, "${vars.configs}"]
    outputs: [training/real/polarity, training/real/polnear, training/real/mpqa, training/real/hotels]

  - name: evaluate-real
    help: Score each on its test split
    script:
      - python -m spacy_authorsent evaluate data/real/ratings/polarity.test.jsonl.gz -m training/real/polarity -o metrics/real/polarity.json
      - python -m spacy_authorsent evaluate data/real/holders/polnear.test.jsonl.gz -m training/real/polnear -o metrics/real/polnear.json
      - python -m spacy_authorsent evaluate data/real/holders/mpqa.test.jsonl.gz -m training/real/mpqa -o metrics/real/mpqa.json
      - python -m spacy_authorsent evaluate data/real/profiles/hotels.test.jsonl.gz -m training/real/hotels -o metrics/real/hotels.json
    deps: [data/real, training/real/polarity, training/real/polnear, training/real/mpqa, training/real/hotels]
    outputs: [metrics/real]

  - name: package-real
    help: Join and package them, for your own research only (see the corpora's terms)
    script:
      - python -m spacy assemble ${vars.configs}/assemble.cfg training/real/pipeline
        --paths.opinions training/real/mpqa --paths.profiler training/real/hotels --paths.rater training/real/polarity
      - python -m spacy package training/real/pipeline packages --name authorsent_research --version 0.1.0 --build none --force
    deps: [training/real/polarity, training/real/mpqa, training/real/hotels]
    outputs: [packages/en_authorsent_research-0.1.0]

  - name: train-chinese
    help: Train and score a Chinese opinion pipeline (needs the zh extra)
    script:
      - python -m spacy_authorsent train data/real/holders/zh_cec.train.jsonl.gz -o training/chinese --lang zh
        --dev data/real/holders/zh_cec.dev.jsonl.gz --lexicon data/real/lexicons/ntusd
      - python -m spacy_authorsent evaluate data/real/holders/zh_cec.test.jsonl.gz -m training/chinese -o metrics/chinese.json
    deps: [data/real, "${vars.configs}"]
    outputs: [training/chinese, metrics/chinese.json]

  - name: build-bundle
    help: Rebuild the bundled English pipeline in place
    script:
      - python -m scripts.bundle_opinions data/real training/bundle/opinions
      - python -m scripts.bundle_rater data/real training/bundle/rater
      - python -m scripts.build_bundle data/real training/bundle/opinions training/bundle/rater
    no_skip: true

  - name: jast-tables
    help: Tables 3, 5 and 6 of the JAST paper
    script:
      - python -m benchmarks.rating.paper data/real
    outputs: [metrics/ratings_paper.md]
    no_skip: true

  - name: holder-tables
    help: Tables 3 to 5 of the opinion holder paper (needs the benchmarks extra)
    script:
      - python -m benchmarks.holders.paper data/real
    outputs: [metrics/holders_paper.md]
    no_skip: true

  - name: pdw-grid
    help: Figures 2 to 7 and Table 3 of the PDW paper (needs the benchmarks extra)
    script:
      - python -m benchmarks.profiles.paper data/real
    outputs: [metrics/profiles_paper.md, metrics/profiles_paper.csv, metrics/profiles_paper.png]
    no_skip: true
