"""The baseline: the lasso lesson's fits and plots written the obvious way, without its prose or questions."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from sklearn.linear_model import Lasso, LinearRegression, Ridge

n = st.slider("n", 5, 350, int(st.query_params.get("n", 35)))
d = st.slider("d", 5, 1400, int(st.query_params.get("d", 140)))
noise = st.slider("Noise", 0.0, 10.0, 0.7)
s = st.number_input("s", value=8)
seed = st.number_input("Seed", value=24, key="seed")
stops = {"Lasso": st.slider("Lasso λ", 0, 23, 14), "Ridge": st.slider("Ridge λ", 0, 23, 20)}

rng = np.random.default_rng(seed)
X, X_test, truth = rng.standard_normal((n, d)), rng.standard_normal((1500, d)), np.zeros(d)
truth[rng.choice(d, s, replace=False)] = rng.choice([-1, 1], s) * rng.uniform(1, 2.5, s)
y = X @ truth + noise * rng.standard_normal(n)

# At scikit-learn's default tolerance, which is quicker than the app's accuracy would be.
lams = {"Lasso": np.logspace(-3, 0.5, 24), "Ridge": np.logspace(-4, 1.2, 24)}
ols = LinearRegression(fit_intercept=False).fit(X, y).coef_
paths = {
    "Lasso": np.array([Lasso(lam, fit_intercept=False).fit(X, y).coef_ for lam in lams["Lasso"]]),
    "Ridge": np.array([Ridge(n * lam, fit_intercept=False).fit(X, y).coef_ for lam in lams["Ridge"]]),
}
test = {name: (((path - truth) @ X_test.T) ** 2).mean(axis=1) for name, path in paths.items()}
chosen = {name: path[stops[name]] for name, path in paths.items()}


def coefficients(**fits):
    marks = [go.Scatter(y=theta, name=name, mode="markers") for name, theta in {"Truth": truth, **fits}.items()]
    return go.Figure(marks)


def against_lambda(*curves):
    return go.Figure([go.Scatter(x=lams[name], y=values) for name, values in curves], {"xaxis": {"type": "log"}})


lassos = paths["Lasso"]
st.plotly_chart(coefficients(OLS=ols, Lasso=chosen["Lasso"]))
left, middle, right = st.columns(3)
left.plotly_chart(against_lambda(("Lasso", np.count_nonzero(lassos, axis=1))))
middle.plotly_chart(against_lambda(("Lasso", test["Lasso"]), ("Lasso", ((y - lassos @ X.T) ** 2).mean(axis=1))))
right.plotly_chart(against_lambda(("Lasso", ((lassos - truth) ** 2).mean(axis=1))))
for column, (name, theta) in zip(st.columns(2), chosen.items(), strict=True):
    largest = np.argsort(-np.abs(theta))[: 2 * s]
    column.plotly_chart(coefficients(**{name: theta}))
    column.plotly_chart(go.Figure([go.Bar(y=np.abs(theta[largest])), go.Scatter(y=np.abs(truth[largest]))]))
st.plotly_chart(against_lambda(*test.items()))
