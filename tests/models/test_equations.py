"""Compare each model with its paper's equations in plain NumPy, using the paper's symbols."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from tiny_models import REVIEWS, build_model, make_batch, make_review, parametrize_variants

from plaudit.models.vocabulary import hash_term


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def softmax(x):
    return np.exp(x) / np.exp(x).sum()


def relu(x):
    return np.maximum(x, 0)


def apply_linear(layer, x):
    return x @ layer.weight.numpy().T + (0 if layer.bias is None else layer.bias.numpy())


def run_rnn(cell, inputs):
    """An LSTM or a GRU, with PyTorch's order of gates."""
    w, u, b_w, b_u = (weight.numpy() for weight in cell.all_weights[0])
    h = c = np.zeros(cell.hidden_size)
    states = []
    for x in inputs:
        if cell.mode == "LSTM":
            i, f, g, o = np.split(w @ x + b_w + u @ h + b_u, 4)
            c = sigmoid(f) * c + sigmoid(i) * np.tanh(g)
            h = sigmoid(o) * np.tanh(c)
        else:
            (x_r, x_z, x_n), (h_r, h_z, h_n) = np.split(w @ x + b_w, 3), np.split(u @ h + b_u, 3)
            r, z = sigmoid(x_r + h_r), sigmoid(x_z + h_z)
            h = (1 - z) * np.tanh(x_n + r * h_n) + z * h
        states.append(h)
    return np.array(states)


def run_bidirectional(layer, inputs):
    if layer.backward_rnn is None:
        return run_rnn(layer.forward_rnn, inputs)
    return np.hstack(
        [run_rnn(layer.forward_rnn, inputs), run_rnn(layer.backward_rnn, inputs[::-1])[::-1]]
    )


def get_final_states(layer, inputs):
    backward = [run_rnn(layer.backward_rnn, inputs[::-1])[-1]] if layer.backward_rnn else []
    return np.hstack([run_rnn(layer.forward_rnn, inputs)[-1], *backward])


def pool_states(layer, states):
    return (
        softmax(apply_linear(layer.score, np.tanh(apply_linear(layer.project, states)))[:, 0])
        @ states
    )


def compute_attention_weights(layer, query, keys):
    sums = [apply_linear(layer.query, query) + apply_linear(layer.key, key) for key in keys]
    return softmax(apply_linear(layer.score, np.tanh(sums))[:, 0])


def embed_words(model, words):
    table = model.embedding.fixed.double().numpy() + model.embedding.learned.numpy()
    return table[[model.word_ids.get(hash_term(word.lower()), 0) for word in words]]


def list_ancestors(heads, token):
    """The token and its ancestors, up to the virtual root."""
    return [-1] if token == -1 else [token, *list_ancestors(heads, heads[token])]


def compute_dtda(model, example, first, last):
    def encode(encoder, inputs):
        if not model.settings.batch_norm:
            return run_bidirectional(encoder.recurrent, inputs)
        norm = {name: value.numpy() for name, value in encoder.norm.state_dict().items()}
        centred = run_bidirectional(encoder.recurrent, inputs) - norm["running_mean"]
        return centred / np.sqrt(norm["running_var"] + 1e-5) * norm["weight"] + norm["bias"]

    settings, heads, n = model.settings, example.heads, len(example.words)
    aspect = range(first, last)
    x = words = embed_words(model, example.words)
    if settings.linear_distance:
        c = [min(100, *(abs(i - a) for a in aspect)) for i in range(n)]
        x = np.hstack([words, model.positions.weight.numpy()[c]])
    h = e = encode(model.sentence_encoder, x)
    d = np.array(
        [
            len(set(list_ancestors(heads, i)) ^ set(list_ancestors(heads, last - 1)))
            for i in range(n)
        ]
    )
    if settings.tree_distance and d.max():
        e = (1 - d / (2 * d.max()))[:, None] * h
    subtree = [i for i in range(n) if set(list_ancestors(heads, i)) & set(aspect)]
    if settings.query == "average":
        h_a = words[first:last].mean(axis=0, keepdims=True)
    else:
        clause = range(min(subtree), max(subtree) + 1) if settings.query == "clause" else aspect
        h_a = encode(model.clause_encoder, words[clause])
    m = (
        relu(apply_linear(model.query, h_a))
        @ relu(apply_linear(model.key, e)).T
        / settings.attention_size**0.5
    )
    q = softmax(m.sum(axis=0) if settings.merge == "sum" else m.mean(axis=0))
    r_a, r_s = q @ (h + apply_linear(model.residual, x)), h.mean(axis=0)
    return apply_linear(model.output, relu(apply_linear(model.combine, np.hstack([r_a, r_s]))))


def compute_asgcn(model, example, first, last):
    settings, n = model.settings, len(example.words)
    s, t = first, last - 1
    h = states = run_bidirectional(model.encoder, embed_words(model, example.words))
    a = np.eye(n)
    for child, head in enumerate(example.heads):
        if head >= 0:
            a[head, child] = 1
            a[child, head] = settings.graph == "dg"
    q = [1 - (s - i) / n if i < s else 0 if i <= t else 1 - (i - t) / n for i in range(n)]
    q = q if settings.position_weights else [1] * n
    for layer, bias in zip(model.layers, model.biases, strict=True):
        sums = [sum(a[i, j] * apply_linear(layer, q[j] * h[j]) for j in range(n)) for i in range(n)]
        h = [relu(sums[i] / (a[i].sum() + 1) + bias.numpy()) for i in range(n)]
    kept = range(s, t + 1) if settings.aspect_mask else range(n)
    alpha = softmax([sum(states[j] @ h[i] for i in kept) for j in range(n)])
    return apply_linear(model.output, alpha @ states)


def compute_cia_crf(model, example):
    def encode_characters(word):
        vectors = model.characters.weight.numpy()[
            [model.character_ids[character] for character in word]
        ]
        return get_final_states(model.character_encoder, vectors)

    settings = model.settings
    if settings.encoder:
        ((input_ids, word_starts),) = model.tokenizer.split_windows(example.words)
        s = model.pretrained(torch.tensor([input_ids]), None)[0, word_starts].numpy()
    else:
        s = embed_words(model, example.words)
    if settings.characters:
        s = np.hstack([s, [encode_characters(word) for word in example.words]])
    h = run_bidirectional(model.encoder, s) if settings.recurrent else s
    if settings.attention == "none":
        return apply_linear(model.output, h)
    radius = settings.window if settings.attention == "local" else len(h)
    windows = [h[max(t - radius, 0) : t + radius + 1] for t in range(len(h))]
    r = c = np.array(
        [
            compute_attention_weights(model.context, h[t], window) @ window
            for t, window in enumerate(windows)
        ]
    )
    if settings.interactive:
        r = np.hstack([c, [compute_attention_weights(model.interaction, c_t, h) @ c for c_t in c]])
    return apply_linear(model.output, run_rnn(model.decoder, r))


def compute_sliced_gru(model, example):
    def split_chunks(rows, size):
        return [np.array(rows[start : start + size]) for start in range(0, len(rows), size)]

    def classify_window(x):
        slices = split_chunks(x, settings.window // settings.ways**settings.levels)
        if settings.attention:
            s = [
                pool_states(model.pool, run_bidirectional(model.encoder, chunk)) for chunk in slices
            ]
        else:
            s = [get_final_states(model.encoder, chunk) for chunk in slices]
        for level in model.levels:
            s = [get_final_states(level, group) for group in split_chunks(s, settings.ways)]
        (y,) = s
        return apply_linear(model.output, y)

    settings = model.settings
    windows = split_chunks(embed_words(model, example.words), settings.window)[
        : 1 if settings.truncate else None
    ]
    return np.average(list(map(classify_window, windows)), axis=0, weights=list(map(len, windows)))


def encode_shared(model, words):
    if model.settings.shared == "attention":
        return pool_states(model.pool, run_bidirectional(model.shared, embed_words(model, words)))
    return get_final_states(model.shared, embed_words(model, words))


def compute_joint_qa(model, example):
    settings, parts = model.settings, []
    texts = {"question": example.question, "answer": example.words}
    for side, other in ("question", "answer"), ("answer", "question"):
        if settings.gated in (side, "both"):
            match = model.matches[side]
            u, others = (
                run_bidirectional(model.encoders[name], embed_words(model, texts[name]))
                for name in (side, other)
            )
            z = np.array(
                [
                    np.hstack(
                        [u_t, compute_attention_weights(match.attention, u_t, others) @ others]
                    )
                    for u_t in u
                ]
            )
            parts.append(
                run_rnn(match.reader.forward_rnn, sigmoid(apply_linear(match.gate, z)) * z)[-1]
            )
    if settings.shared != "none":
        parts.append(encode_shared(model, example.question + example.words))
    return apply_linear(model.output, np.hstack(parts))


@parametrize_variants("sliced-gru", "qa-joint")
def test_document_logits_match_equations(name, changes):
    task, model = build_model(name, changes)
    logits = model.freeze()(make_batch(task, model, REVIEWS))

    reference = {"sliced-gru": compute_sliced_gru, "qa-joint": compute_joint_qa}[name]
    assert_allclose(
        logits, [reference(model, example) for example in task.create_examples(REVIEWS)], atol=1e-10
    )


def test_joint_loss_adds_weighted_auxiliary_loss():
    task, model = build_model("qa-joint", {"auxiliary_weight": 0.3})
    loss = model.freeze().compute_loss(make_batch(task, model, REVIEWS))

    expected = []
    for example in task.create_examples(REVIEWS):
        (label,) = example.labels
        p_qa = softmax(compute_joint_qa(model, example))[model.vocabulary.labels.index(label)]
        (p_r,) = sigmoid(apply_linear(model.review_output, encode_shared(model, example.words)))
        expected.append(-np.log(p_qa) - 0.3 * np.log(p_r if label == "positive" else 1 - p_r))
    assert loss.item() == pytest.approx(np.mean(expected), abs=1e-10)


@parametrize_variants("dtda", "asgcn")
def test_polarity_logits_match_equations(name, changes):
    task, model = build_model(name, changes)
    # Long enough for DTDA's linear distance to be clipped.
    reviews = [*REVIEWS, make_review("soup" + " was" * 103, range(-1, 103), {(0, 1): "neutral"})]
    logits = model.freeze()(make_batch(task, model, reviews))

    reference = {"dtda": compute_dtda, "asgcn": compute_asgcn}[name]
    expected = [
        reference(model, example, *span)
        for example in task.create_examples(reviews)
        for span in example.spans
    ]
    assert_allclose(logits, expected, atol=1e-10)


@parametrize_variants("cia-crf")
def test_tag_scores_match_equations(name, changes):
    task, model = build_model(name, changes)
    scores, mask, _ = model.freeze()(make_batch(task, model, REVIEWS))

    expected = np.vstack(
        [compute_cia_crf(model, example) for example in task.create_examples(REVIEWS)]
    )
    assert_allclose(scores[mask], expected, atol=1e-10)


def test_linear_model_uses_sublinear_tf_idf():
    def count_terms(review):
        words = review.text.lower().split()
        return Counter(words + [" ".join(words[i : i + 2]) for i in range(len(words) - 1)])

    task, model = build_model("linear", {"task": "document"})
    reviews = [replace(review, question_words=()) for review in REVIEWS]
    logits = model.freeze()(make_batch(task, model, reviews))

    for review, row in zip(reviews, logits, strict=True):
        x = np.zeros(len(model.word_ids))
        for term, term_frequency in count_terms(review).items():
            document_frequency = sum(term in count_terms(other) for other in reviews)
            idf = 1 + np.log((1 + len(reviews)) / (1 + document_frequency))
            x[model.word_ids[hash_term(term)]] = (1 + np.log(term_frequency)) * idf
        expected = x / np.linalg.norm(x) @ model.weight.numpy() + model.bias.numpy()
        assert_allclose(row, expected, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "changes", "encoder"),
    [("asgcn", {}, "encoder"), ("dtda", {"linear_distance": False}, "sentence_encoder")],
)
def test_sentence_is_encoded_once_for_all_aspects(name, changes, encoder):
    task, model = build_model(name, changes)
    rows = []
    getattr(model, encoder).register_forward_hook(lambda _, __, states: rows.append(len(states)))
    (review,) = model.annotate(task, REVIEWS[:1])
    assert (len(review.aspects), rows) == (2, [1])
