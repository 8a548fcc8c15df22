format: jb-book
root: book/index
parts:
  - caption: "Chapter 2: Statistical learning"
    chapters:
      - file: book/ch02/what-is-learning
      - file: book/ch02/estimating-f
      - file: book/ch02/measuring-fit
      - file: book/ch02/bias-variance
      - file: book/ch02/classification
  - caption: "Chapter 6: Selection and regularisation"
    chapters:
      - file: book/ch06/primer
      - file: book/ch06/subset-selection
      - file: book/ch06/choosing-size
      - file: book/ch06/ridge
      - file: book/ch06/lasso
      - file: book/ch06/shrinkage
      - file: book/ch06/choosing-lambda
      - file: book/ch06/principal-components
      - file: book/ch06/pcr-pls
      - file: book/ch06/high-dimensions
  - caption: Beyond the chapter
    chapters:
      - file: book/beyond/which-method
      - file: book/beyond/after-selection
      - file: book/beyond/large-models
  - caption: Labs
    chapters:
      - file: book/running-the-labs
      - file: labs/1-exploring-data
      - file: labs/2-bias-variance-knn
      - file: labs/3-subset-selection
      - file: labs/4-ridge-lasso
      - file: labs/5-pcr-pls-wide-data
      - file: labs/6-your-own-data
  - caption: Reference
    chapters:
      - file: book/instructors
      - file: book/reference/gallery
      - file: book/reference/textbook-numbers
      - file: book/reference/numbers-dont-match
      - file: book/reference/notation
      - file: book/reference/glossary
      - file: book/reference/data
      - file: book/reference/inputs-and-limits
      - file: book/reference/api
