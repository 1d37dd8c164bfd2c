"""Systems that count features and need no network: the symbolic CRF and boosting."""
