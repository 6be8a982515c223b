import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from pmviz.models.projection import pair_plane, principal_plane, standardising

WINE = load_wine().data


def test_standardising_agrees_with_scikit_learn_and_can_be_undone():
    scaling = standardising(WINE)
    assert scaling.to_model(WINE) == pytest.approx(StandardScaler().fit_transform(WINE))
    assert scaling.to_data(scaling.to_model(WINE)) == pytest.approx(WINE)


def test_a_constant_column_becomes_zero():
    x = np.column_stack([np.full(7, 0.1), np.arange(7)])
    assert not standardising(x).to_model(x)[:, 0].any()


def test_principal_components_agree_with_scikit_learn():
    plane, peer = principal_plane(WINE), PCA(2).fit(WINE)
    assert plane.project(WINE) == pytest.approx(peer.transform(WINE), abs=1e-6)
    assert plane.explained == pytest.approx(peer.explained_variance_ratio_)


@pytest.mark.parametrize("plane", [principal_plane(WINE), pair_plane(WINE, (4, 1))])
def test_positions_and_covariances_map_both_ways(plane):
    position = np.array([3.0, -2.0])
    assert plane.project(plane.lift(position)) == pytest.approx(position)
    assert plane.project(plane.lift(position, like=WINE[5])) == pytest.approx(position)
    assert plane.lift(plane.project(WINE[5]), like=WINE[5]) == pytest.approx(WINE[5])
    assert plane.lift(plane.project(WINE.mean(axis=0))) == pytest.approx(WINE.mean(axis=0))
    shown = plane.project_covariances(np.cov(WINE.T))
    assert shown == pytest.approx(np.cov(plane.project(WINE).T), abs=1e-6)


def test_one_column_lies_along_the_axis():
    x = np.array([[1.0], [4.0]])
    plane = pair_plane(x, (0,))
    assert plane.project(x).tolist() == [[1, 0], [4, 0]]
    assert plane.lift(np.array([2.0, 9.0])).tolist() == [2]
