"""The baseline: the lasso lesson's three main figures, written the obvious way."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from sklearn.linear_model import Lasso, LinearRegression, Ridge

n = st.slider("n", 5, 350, int(st.query_params.get("n", 35)), key="n")
d = st.slider("d", 10, 1400, int(st.query_params.get("d", 140)), key="d")
seed = st.number_input("Seed", value=24, key="seed")
step = st.slider("λ", 0, 23, 9, key="step")

rng = np.random.default_rng(seed)
X, X_test, truth = rng.standard_normal((n, d)), rng.standard_normal((1500, d)), np.zeros(d)
truth[rng.choice(d, 8, replace=False)] = rng.choice([-1, 1], 8) * rng.uniform(1, 2.5, 8)
y = X @ truth + 0.7 * rng.standard_normal(n)

lams = np.logspace(-3, 0.5, 24)
ols = LinearRegression(fit_intercept=False).fit(X, y).coef_
# At scikit-learn's default tolerance, which is quicker and less accurate than the app.
lassos = np.array([Lasso(lam, fit_intercept=False).fit(X, y).coef_ for lam in lams])
ridge = Ridge(n * 0.1, fit_intercept=False).fit(X, y).coef_
errors = {
    "Training": ((y - lassos @ X.T) ** 2).mean(axis=1),
    "Test": (((lassos - truth) @ X_test.T) ** 2).mean(axis=1),
    "Parameters": ((lassos - truth) ** 2).mean(axis=1),
}

for fits in ({"OLS": ols, "Lasso": lassos[step]}, {"Ridge": ridge, "Lasso": lassos[step]}):
    marks = [go.Scatter(y=theta, name=name, mode="markers") for name, theta in {"Truth": truth, **fits}.items()]
    st.plotly_chart(go.Figure(marks))
st.plotly_chart(go.Figure([go.Scatter(x=lams, y=e, name=name) for name, e in errors.items()]).update_xaxes(type="log"))
