"""Joint BERT with a CRF over the words' tags."""

from iternlu.nn.systems.joint_bert import JointBert, JointBertSettings


class JointBertCRFSettings(JointBertSettings):
    crf: bool = True


class JointBertCRF(JointBert):
    settings_type = JointBertCRFSettings


SYSTEM = JointBertCRF
