"""`pairsieve.mujoco` against the contacts that MuJoCo makes when all geoms overlap."""

import pickle
from collections import Counter
from itertools import combinations, product

import mujoco
import numpy as np
import pytest

import pairsieve

ARM = """
<mujoco>
  <worldbody>
    <geom name="floor" size="1"/>
    <body name="post"><geom size="1"/></body>
    <body name="marker" mocap="true"><geom size="1"/></body>
    <body name="upper_arm"><joint/><geom size="1"/>
      <body name="forearm"><joint/><geom size="1"/>
        <body name="hand"><geom name="palm" size="1"/><geom name="thumb" size="1"/></body>
      </body>
    </body>
    <body name="ball"><freejoint/><geom size="1"/></body>
    <body name="ghost"><freejoint/><geom name="mist" size="1" contype="2" conaffinity="2"/></body>
  </worldbody>
  <contact><exclude body1="ball" body2="hand"/><pair geom1="thumb" geom2="mist"/></contact>
</mujoco>
"""


def random_model(rng):
    bodies, geoms = ["world"], []

    def some_geoms():
        for _ in range(rng.choice([0, 1, 1, 2, 3, 5])):
            geoms.append(f"g{len(geoms)}")
            contype, conaffinity = rng.choice([0, 1, 1, 1, 2, 3, -1, -(2**31)], 2)
            place = " ".join(map(str, rng.random(3) / 10))
            yield f'<geom name="{geoms[-1]}" size="1" pos="{place}" contype="{contype}" conaffinity="{conaffinity}"/>'

    def some_bodies(depth):
        for _ in range(rng.integers(depth == 0, max(5 - depth, 1))):
            bodies.append(f"b{len(bodies)}")
            joint = rng.choice(["", "", "<joint/>", '<joint type="ball"/>', *["<freejoint/>", "mocap"] * (depth == 0)])
            yield f'<body name="{bodies[-1]}" mocap="{str(joint == "mocap").lower()}">{joint.replace("mocap", "")}'
            yield '<inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/>'
            yield from (*some_geoms(), *some_bodies(depth + 1), "</body>")

    def some_pairs(names, element, attribute):
        pairs = list(combinations(names, 2))
        for index in rng.permutation(len(pairs))[: rng.integers(0, 6)]:
            first, second = rng.permutation(pairs[index])
            yield f'<{element} {attribute}1="{first}" {attribute}2="{second}"/>'

    tree = "".join([*some_geoms(), *some_bodies(0)])
    contact = "".join([*some_pairs(bodies, "exclude", "body"), *some_pairs(geoms, "pair", "geom")])
    flag = f'<option><flag filterparent="{rng.choice(["enable", "enable", "disable"])}"/></option><size memory="50M"/>'
    text = f"<mujoco>{flag}<worldbody>{tree}</worldbody><contact>{contact}</contact></mujoco>"
    return mujoco.MjModel.from_xml_string(text)


def contacts(model):
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    mujoco.mj_collision(model, data)
    return {tuple(sorted(pair)) for pair in data.contact.geom.tolist()}


def test_random_models(rng):
    lines = Counter()
    for _ in range(400):
        model = random_model(rng)
        table, pairs = pairsieve.mujoco.table(model), set(combinations(range(model.ngeom), 2))
        expected = contacts(model)
        for backend in pairsieve.available_backends():
            assert table.filter(pairs, backend=backend) == expected
        for pair in list(pairs)[:20]:
            why = table.explain(*pair)
            assert (why.keep, "Reason: " in str(why)) == (pair in expected, True)
            lines[why.line] += 1
    assert min(lines[line] for line in ("forced", "body", "static", "excluded", "masks")) > 10, lines


def assert_matches(model):
    table, pairs = pairsieve.mujoco.table(model), set(combinations(range(model.ngeom), 2))
    assert table.filter(pairs) == contacts(model)
    return table


def test_models_edited_after_compiling(rng):
    reasons, flags = set(), mujoco.mjtDisableBit
    for _ in range(600):
        model = random_model(rng)
        for bits in (model.geom_contype, model.geom_conaffinity, model.body_contype, model.body_conaffinity):
            edited = rng.random(len(bits)) < rng.choice([0, 0.2, 1])
            bits[edited] = rng.choice([0, 1, 1, 2, -1], edited.sum())
        # MuJoCo assumes that a body with bits has geoms.
        model.body_contype[model.body_geomnum == 0] = model.body_conaffinity[model.body_geomnum == 0] = 0
        for flag, chance in [
            (flags.mjDSBL_MIDPHASE, 0.3),
            (flags.mjDSBL_CONTACT, 0.03),
            (flags.mjDSBL_CONSTRAINT, 0.03),
        ]:
            model.opt.disableflags |= int(flag) * (rng.random() < chance)
        table = assert_matches(model)
        reasons |= {table.explain(*pair).reason for pair in list(combinations(range(model.ngeom), 2))[:30]}
    for words in (
        "MuJoCo tests first",
        "the midphase",
        "contact is disabled",
        "constraint is disabled",
    ):
        assert any(words in reason for reason in reasons), words


@pytest.mark.parametrize("is_listed", [False, True])
def test_every_two_types(is_listed, tmp_path, monkeypatch):
    # MuJoCo writes its warnings to a file.
    monkeypatch.chdir(tmp_path)
    corners = " ".join(str(x) for corner in product([-1, 1], repeat=3) for x in corner)
    assets = f'<mesh name="cube" vertex="{corners}"/><hfield name="hill" nrow="3" ncol="3" size="2 2 1 1"/>'
    types = dict.fromkeys(("plane", "sphere", "capsule", "ellipsoid", "cylinder", "box"), 'size="1 1 1"')
    types |= {"hfield": 'hfield="hill"', "mesh": 'mesh="cube"', "sdf": 'mesh="cube"'}
    unsupported = set()
    for a, b in product(types, repeat=2):
        joint = "" if b == "plane" else "<freejoint/>"
        model = mujoco.MjModel.from_xml_string(f"""
            <mujoco><asset>{assets}</asset><worldbody>
              <geom name="a" type="{a}" {types[a]}/>
              <body pos="0.9 0.6 0.5">{joint}<inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/>
                <geom name="b" type="{b}" {types[b]}/></body>
            </worldbody><contact>{'<pair geom1="a" geom2="b"/>' * is_listed}</contact></mujoco>""")
        if "no collision function" in assert_matches(model).explain("a", "b").reason:
            unsupported.add((a, b))
    assert unsupported == {("plane", "hfield"), ("hfield", "hfield"), ("hfield", "sdf"), ("sdf", "hfield")}


def test_a_pair_in_a_model_of_the_world_alone():
    geoms = '<worldbody><geom name="a" size="1"/><geom name="b" size="1" pos="1 0 0"/></worldbody>'
    model = mujoco.MjModel.from_xml_string(f'<mujoco>{geoms}<contact><pair geom1="a" geom2="b"/></contact></mujoco>')
    assert not assert_matches(model).explain("a", "b").keep


def test_a_contact_filter_is_refused():
    model = mujoco.MjModel.from_xml_string(ARM)
    mujoco.set_mjcb_contactfilter(lambda *_: 1)
    try:
        with pytest.raises(ValueError, match="mjcb_contactfilter"):
            pairsieve.mujoco.table(model)
    finally:
        mujoco.set_mjcb_contactfilter(None)


def test_a_pickle_from_before_the_geoms_were_stored():
    table = pairsieve.mujoco.table(mujoco.MjModel.from_xml_string(ARM))
    del table._model["geoms"], table._model["disabled"], table._model["skipped"]
    assert "neither geom's contype" in pickle.loads(pickle.dumps(table)).explain("mist", "floor").reason


def test_clones_share_their_pairs_and_never_meet():
    model = mujoco.MjModel.from_xml_string(ARM)
    one, many = pairsieve.mujoco.table(model), pairsieve.mujoco.table(model, worlds=300)
    corners = np.zeros((len(many), 3))
    expected = {(a + start, b + start) for a, b in contacts(model) for start in range(0, len(many), model.ngeom)}
    assert set(map(tuple, many.overlaps(corners, corners + 1).tolist())) == expected
    assert len(many.exclusions()) == len(many.forced_pairs()) == 0
    assert many.body_exclusions().tolist() == one.body_exclusions().tolist()
    assert many.explain(0, model.ngeom).line == "world"
    assert "of world 2" in str(many.explain("ball", 2 * model.ngeom))


def test_a_shared_static_scene_gives_each_world_its_contacts(rng):
    shared_geoms = 0
    for _ in range(150):
        model = random_model(rng)
        table = pairsieve.mujoco.table(model, worlds=3, shared_static=True)
        worlds, geoms, corners = table.world_ids(), table.geom_ids(), np.zeros((len(table), 3))
        shared = geoms[worlds == -1].tolist()
        cloned = [geom for geom in range(model.ngeom) if geom not in shared]
        assert geoms.tolist() == shared + 3 * cloned
        assert (
            worlds.tolist() == table.columns()["world"].tolist() == [-1] * len(shared) + sorted([0, 1, 2] * len(cloned))
        )
        found = [(worlds[pair].max(), *sorted(geoms[pair])) for pair in table.overlaps(corners, corners + 1)]
        expected = [(w, *pair) for pair in contacts(model) for w in ([-1] if {*pair} <= {*shared} else range(3))]
        assert sorted(found) == sorted(expected)
        shared_geoms += len(shared)
    assert shared_geoms > 150


def test_explain_with_a_shared_static_scene():
    model = mujoco.MjModel.from_xml_string(ARM)
    table = pickle.loads(pickle.dumps(pairsieve.mujoco.table(model, worlds=4, shared_static=True)))
    # The floor and the post, but not the mocap marker.
    assert (len(table), table.geom_ids()[:3].tolist()) == (2 + 4 * 7, [0, 1, 2])
    last = str(table.explain("floor", len(table) - 2))
    assert last.startswith("keep")
    assert "geom 0 of every world" in last
    assert "geom 7 of world 3, on ball" in last
    assert "an <exclude> lists hand and ball" in table.explain("palm", len(table) - 2).reason
    assert "geom 7 of world 0" in str(table.explain(0, "ball"))
    with pytest.raises(TypeError, match="shared_static must be True or False"):
        pairsieve.mujoco.table(model, shared_static="no")


@pytest.mark.parametrize(
    ("a", "b", "keep", "reason"),
    [
        ("upper_arm", "forearm", False, "forearm is the child of upper_arm"),
        ("palm", "upper_arm", False, "hand is welded to forearm, forearm is the child of upper_arm"),
        ("palm", "thumb", False, "both geoms belong to hand"),
        ("forearm", "palm", False, "forearm and hand are welded together"),
        ("marker", "post", False, "neither marker nor post has a degree of freedom"),
        ("ball", "palm", False, "an <exclude> lists ball and hand"),
        ("mist", "thumb", True, "a <pair> lists mist and thumb"),
        ("mist", "floor", False, "neither geom's contype"),
        ("floor", "upper_arm", True, "the contype of geom 3 and the conaffinity of floor share 0x1"),
    ],
)
def test_explain_speaks_of_the_model_even_after_pickling(a, b, keep, reason):
    table = pickle.loads(pickle.dumps(pairsieve.mujoco.table(mujoco.MjModel.from_xml_string(ARM)).copy()))
    why = table.explain(a, b)
    assert (why.keep, reason in why.reason, reason in str(why)) == (keep, True, True), why


def test_bad_input():
    model = mujoco.MjModel.from_xml_string(ARM)
    with pytest.raises(TypeError, match="not str"):
        pairsieve.mujoco.table(ARM)
    for worlds in (0, 2**31):
        with pytest.raises(ValueError, match="worlds must be from 1"):
            pairsieve.mujoco.table(model, worlds)
    for name, message in [("hand", r"geoms \[5, 6\]"), ("foot", "no geom or body"), ("", "no geom or body")]:
        with pytest.raises(ValueError, match=message):
            pairsieve.mujoco.table(model).explain(name, 0)
    assert len(pairsieve.mujoco.table(mujoco.MjModel.from_xml_string("<mujoco/>"), 3)) == 0
