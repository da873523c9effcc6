search: {minimize: cost, maximize: worth, subject_to: [speed>=3, cost/size<20], over: seed, runs: 12, seed: 2}
derived: {worth: speed / size}
constraints: [size!=7]
