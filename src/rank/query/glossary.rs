//! Most code is written in English words, whatever language its readers ask in. The glossary gives
//! those words for the common Chinese terms of programming, which share no letters with them.

const CHINESE: &str = "\
    缓存=cache 配置=config/configuration 设置=setting 选项=option 参数=argument/parameter 默认=default \
    命令=command 环境=environment/env 变量=variable 常量=constant 类型=type 接口=interface 模块=module \
    插件=plugin 扩展=extension 模板=template 渲染=render 路由=route 请求=request 响应=response \
    会话=session 中间件=middleware 上下文=context 视图=view 模型=model 控制器=controller 组件=component \
    服务器=server 客户端=client 连接=connect 网络=network 协议=protocol 代理=proxy 端口=port 地址=address \
    重定向=redirect 上传=upload 下载=download 远程=remote 超时=timeout 重试=retry 取消=cancel \
    登录=login 认证=auth/authenticate 授权=authorize 权限=permission 密码=password 令牌=token \
    用户=user 账户=account 加密=encrypt 解密=decrypt 签名=sign/signature 证书=certificate 密钥=key/secret \
    安全=security 敏感=secret/sensitive 验证=validate/verify 校验=validate/checksum 哈希=hash \
    数据库=database 查询=query 索引=index 事务=transaction 迁移=migration 字段=field 回滚=rollback \
    提交=commit 存储=storage 保存=save 加载=load 读取=read 写入=write 删除=delete/remove 更新=update \
    创建=create 插入=insert 复制=copy 合并=merge 分割=split 拆分=split 替换=replace 转换=convert \
    搜索=search 查找=find/lookup 匹配=match 模糊=fuzzy 排序=sort 过滤=filter 忽略=ignore 排除=exclude \
    分数=score 得分=score 评分=score 打分=score 算法=algorithm 正则=regex 模式=pattern/mode 通配符=glob \
    解析=parse 编译=compile 构建=build 序列化=serialize 反序列化=deserialize 编码=encode 解码=decode \
    压缩=compress 解压=decompress 转义=escape 格式=format 字符串=string 数组=array 列表=list \
    对象=object 泛型=generic 反射=reflect 注解=annotation 注释=comment 枚举=enum 适配器=adapter \
    日期=date 时间=time 时区=timezone 数字=number 浮点=float 空值=null 二进制=binary 大小写=case \
    目录=directory/dir 路径=path 遍历=walk/traverse 递归=recursive 隐藏=hidden 链接=link 文件系统=filesystem \
    线程=thread 进程=process 并发=concurrent 并行=parallel 异步=async 同步=sync 锁=lock 队列=queue \
    调度=schedule 任务=task 事件=event 信号=signal 消息=message 通知=notify 回调=callback 钩子=hook \
    中断=interrupt 驱动=driver 设备=device 内存=memory 分配=alloc/allocate 释放=free/release 缓冲=buffer \
    映射=map 错误=error 异常=exception 崩溃=crash 恢复=recover 日志=log 调试=debug 警告=warning \
    初始化=init/initialize 启动=start 关闭=close/shutdown 退出=exit 注册=register 过期=expire 限制=limit \
    输入=input 输出=output 打印=print 颜色=color 高亮=highlight 预览=preview 窗口=window 终端=terminal \
    按键=key 快捷键=key/bind 绑定=bind 鼠标=mouse 光标=cursor 滚动=scroll 历史=history 补全=completion \
    状态=state/status 版本=version 部署=deploy 安装=install 分页=paginate 表单=form 图片=image 主题=theme \
    邮件=mail/email 订单=order 支付=payment 价格=price 库存=stock/inventory 统计=count/stats 计数=count \
    检测=detect 检查=check 计算=compute/calculate 生成=generate 发送=send 接收=receive 发布=release";

/// The terms in a run of Chinese, in order, each with its English words between slashes.
pub fn words_in(run: &str) -> Vec<(&'static str, &'static str)> {
    let mut found = Vec::new();
    for (chinese, english) in CHINESE.split(' ').filter_map(|entry| entry.split_once('=')) {
        found.extend(run.find(chinese).map(|at| (at, chinese, english)));
    }
    found.sort_unstable();
    found.into_iter().map(|(_, chinese, english)| (chinese, english)).collect()
}
